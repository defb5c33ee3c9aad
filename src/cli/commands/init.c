#include "app/wardrobe/init.h"

#include "cli/commands.h"

#include <string.h>

/* Names with commas between them. Spaces round a name, and a folder's final slash, are dropped. */
static bool parse_names(cli_context *cli, const cli_option *option, const char *text)
{
    while (*(text += strspn(text, ", "))) {
        size_t length = strcspn(text, ",");
        size_t kept = length;
        while (kept > 1 && strchr(" /\\", text[kept - 1])) {
            kept--;
        }
        const char *name = sr_arena_substring(&cli->arena, text, kept);
        if (!name || !cli_parse_list(cli, option, name)) {
            return false;
        }
        text += length;
    }
    return true;
}

static int run(cli_context *cli)
{
    sr_init_job job = {0};
    const cli_option options[] = {
        CLI_OPTION("order", "A,B,...", parse_names, &job.order,
                   "The slots, from back to front (default: a guess)", .repeats = true),
        CLI_OPTION("optional", "A,B,...", parse_names, &job.optional,
                   "The slots that may be empty (default: a guess)", .repeats = true),
        CLI_END};
    if (!cli_parse(cli, options, 1, 1)) {
        return cli->exit_code;
    }
    job.folder = cli->operands.items[0];
    job.optional_given = cli_given(cli, "optional");
    return cli_finish(cli, sr_init_run(&cli->app, &job));
}

const cli_command cli_init = {
    .name = "init",
    .arguments = "FOLDER [--order A,B,...]",
    .summary = "Describe a folder of items in a wardrobe.json",
    .details =
        "No file is moved. A wardrobe.json that is there keeps its rules, and gains the new\n"
        "slots and items.",
    .example = "sartor init doll --order head,eyes,mouth,glasses,hair",
    .run = run,
};
