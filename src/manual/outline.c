#include "manual/outline.h"

#include "cli/commands.h"

#include <string.h>

static cli_context *start_describing(sr_arena *arena, const cli_command *command)
{
    cli_context *cli = SR_NEW(arena, cli_context, 1);
    if (cli) {
        *cli =
            (cli_context){.command = command, .arena = sr_arena_make(NULL), .only_describes = true};
    }
    return cli;
}

static bool join_group(sr_arena *arena, manual_outline *outline, const manual_entry *entry)
{
    for (size_t i = 0; i < outline->entries.count; i++) {
        manual_entry *group = &outline->entries.items[i];
        if (manual_holds(group, entry)) {
            group->summary = sr_arena_format(arena, "%s, %s", group->summary, entry->word);
            return group->summary != NULL;
        }
    }
    manual_entry group = {
        .name = entry->group, .word = entry->group, .group = "", .summary = entry->word};
    return SR_PUSH(arena, &outline->entries, group);
}

static bool add_command(sr_arena *arena, manual_outline *outline, const cli_command *command)
{
    const char *space = strchr(command->name, ' ');
    const char *group =
        space ? sr_arena_substring(arena, command->name, (size_t)(space - command->name)) : "";
    cli_context *cli = start_describing(arena, command);
    if (!group || !cli) {
        return false;
    }
    command->run(cli);
    manual_entry entry = {.name = command->name,
                          .word = space ? space + 1 : command->name,
                          .group = group,
                          .summary = command->summary,
                          .command = command,
                          .options = cli->options,
                          .option_count = cli->option_count};
    return (!space || join_group(arena, outline, &entry)) &&
           SR_PUSH(arena, &outline->entries, entry);
}

bool manual_outline_read(sr_arena *arena, manual_outline *out)
{
    static const cli_command PLAINEST = {.builds_nothing = true};
    cli_context *bare = start_describing(arena, &PLAINEST);
    if (!bare) {
        return false;
    }
    const cli_option none[] = {CLI_END};
    cli_parse(bare, none, 0, 0);
    *out = (manual_outline){.common_options = bare->options, .common_count = bare->option_count};

    manual_entry all = {.name = ""};
    bool good = SR_PUSH(arena, &out->entries, all);
    for (size_t i = 0; good && CLI_ALL_COMMANDS[i]; i++) {
        good = add_command(arena, out, CLI_ALL_COMMANDS[i]);
    }
    return good;
}

bool manual_holds(const manual_entry *group, const manual_entry *entry)
{
    return entry->group && strcmp(entry->group, group->name) == 0;
}

manual_value manual_value_of(const cli_option *option)
{
    if (!option->value_name) {
        return MANUAL_NO_VALUE;
    }
    if (option->choices) {
        return MANUAL_CHOICE;
    }
    if (cli_names_a_folder(option->value_name)) {
        return MANUAL_FOLDER;
    }
    return cli_names_a_file(option->value_name) ? MANUAL_FILE : MANUAL_FREE_TEXT;
}

manual_value manual_operands_of(const cli_command *command)
{
    const char *first = command->arguments + strspn(command->arguments, "[");
    return cli_names_a_folder(first) ? MANUAL_FOLDER : MANUAL_FILE;
}
