/* A command line, read against a command's table of options. */
#include "cli/cli.h"

#include "core/base/suggest.h"
#include "core/base/text.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* getopt_long returns OPERAND for what is no option, and FIRST_LONG + i for option i. */
enum { OPERAND = 1, FIRST_LONG = 256 };

int cli_bad_usage(cli_context *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("sartor: error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    const cli_command *command = cli->command;
    fprintf(stderr, "\nUsage: sartor %s %s\nSee `sartor %s --help`.\n", command->name,
            command->arguments, command->name);
    cli->exit_code = CLI_BAD_USAGE;
    return cli->exit_code;
}

sr_strings cli_later_operands(const cli_context *cli)
{
    return (sr_strings){.items = cli->operands.items + 1, .count = cli->operands.count - 1};
}

bool cli_given(const cli_context *cli, const char *option_name)
{
    for (size_t i = 0; i < cli->option_count; i++) {
        if (strcmp(cli->options[i].name, option_name) == 0) {
            return cli->given[i];
        }
    }
    return false;
}

static void add_options(cli_context *cli, const cli_option *options)
{
    for (; options->name && cli->option_count < CLI_MAX_OPTIONS; options++) {
        cli->options[cli->option_count++] = *options;
    }
}

static void add_common_options(cli_context *cli)
{
    const cli_option for_builds[] = {
        CLI_TEXT("depfile", "F", &cli->depfile, "Write the files read as a rule for Make or Ninja"),
        CLI_OPTION("depfile-target", "F", cli_parse_list, &cli->depfile_targets,
                   "The target of that rule, in place of the main output", .repeats = true),
        CLI_FLAG("force", &cli->force, "Replace even an input, or a read-only or unrelated file"),
        CLI_END};
    if (!cli->command->builds_nothing) {
        add_options(cli, for_builds);
    }
    const cli_option common[] = {
        CLI_FLAG("json", &cli->json, "Print the result as one JSON object"),
        CLI_OPTION("quiet", NULL, cli_parse_true, &cli->quiet, "Print only warnings and errors",
                   .letter = 'q', .repeats = true),
        CLI_UINT("threads", "N", &cli->threads, 0, 1024, "Threads to use (default: all)"),
        CLI_OPTION("help", NULL, cli_parse_true, &cli->help, "Show this", .letter = 'h',
                   .repeats = true),
        CLI_END};
    add_options(cli, common);
}

static void refuse_unknown(cli_context *cli, const char *word)
{
    const char *name = word + strspn(word, "-");
    const char *bare = sr_arena_substring(&cli->arena, name, strcspn(name, "="));
    sr_suggester nearest = {.wanted = bare ? bare : name};
    for (size_t i = 0; i < cli->option_count; i++) {
        sr_suggest(&nearest, cli->options[i].name);
    }
    cli_bad_usage(cli, "unknown option %s; the nearest is --%s", word, nearest.names[0]);
}

/* The option that getopt_long means by a letter or a long code, or NULL. */
static const cli_option *option_for(const cli_context *cli, int code)
{
    for (size_t i = 0; code != 0 && i < cli->option_count; i++) {
        if (code == cli->options[i].letter || code == FIRST_LONG + (int)i) {
            return &cli->options[i];
        }
    }
    return NULL;
}

static void explain_refusal(cli_context *cli)
{
    const cli_option *option = option_for(cli, optopt);
    const char letter[] = {'-', (char)optopt, '\0'};
    if (!option) {
        refuse_unknown(cli, optopt != 0 ? letter : cli->argv[optind - 1]);
    } else if (option->value_name) {
        cli_bad_usage(cli, "--%s needs a value: %s", option->name, option->value_name);
    } else {
        cli_bad_usage(cli, "--%s takes no value", option->name);
    }
}

static bool take_operand(cli_context *cli, const char *word)
{
    const cli_option operands = {.target = &cli->operands};
    return cli_parse_list(cli, &operands, cli_path(cli, word));
}

/* getopt_long takes "--sh" for "--shape", but any new option could break a script that did. */
static bool is_abbreviation(const char *word, const cli_option *option)
{
    return sr_text_starts_with(word, "--") && strcspn(word + 2, "=") != strlen(option->name);
}

static bool take_option(cli_context *cli, int code, const char *word)
{
    const cli_option *option = option_for(cli, code);
    if (!option) {
        explain_refusal(cli);
        return false;
    }
    if (is_abbreviation(word, option)) {
        cli_bad_usage(cli, "unknown option %s; the nearest is --%s", word, option->name);
        return false;
    }
    bool *given = &cli->given[option - cli->options];
    if (*given && !option->repeats) {
        cli_bad_usage(cli, "--%s is given twice", option->name);
        return false;
    }
    *given = true;
    return option->parse(cli, option, optarg);
}

/* Whether a word is NAME=VALUE, and not a path or a URL that holds "=". */
static bool is_pair(const char *word)
{
    return word[strcspn(word, "=/")] == '=';
}

static bool read_words(cli_context *cli)
{
    struct option long_options[CLI_MAX_OPTIONS + 1] = {0};
    char letters[2 * CLI_MAX_OPTIONS + 3] = "-:";
    size_t used = strlen(letters);
    for (size_t i = 0; i < cli->option_count; i++) {
        const cli_option *option = &cli->options[i];
        int takes = option->value_name ? required_argument : no_argument;
        long_options[i] = (struct option){option->name, takes, NULL, FIRST_LONG + (int)i};
        if (option->letter) {
            letters[used++] = option->letter;
        }
        if (option->letter && option->value_name) {
            letters[used++] = ':';
        }
    }
    bool good = true;
    const cli_option *last = NULL;
    while (good) {
        const char *word = cli->argv[optind];
        int code = getopt_long(cli->argc, cli->argv, letters, long_options, NULL);
        if (code == -1) {
            break;
        }
        if (code == OPERAND && last && last->takes_pairs && is_pair(optarg)) {
            good = last->parse(cli, last, optarg);
            continue;
        }
        last = option_for(cli, code);
        good = code == OPERAND ? take_operand(cli, optarg) : take_option(cli, code, word);
    }
    for (; good && optind < cli->argc; optind++) {
        good = take_operand(cli, cli->argv[optind]);
    }
    return good;
}

static bool check_complete(cli_context *cli, size_t least, size_t most)
{
    if (cli->operands.count < least) {
        cli_bad_usage(cli, "an argument is missing");
        return false;
    }
    if (cli->operands.count > most) {
        cli_bad_usage(cli, "\"%s\" is one argument too many", cli->operands.items[most]);
        return false;
    }
    if (cli->depfile_targets.count > 0 && !cli->depfile) {
        cli_bad_usage(cli, "--depfile-target needs --depfile");
        return false;
    }
    for (size_t i = 0; i < cli->option_count; i++) {
        const cli_option *option = &cli->options[i];
        if (option->required && !cli->given[i]) {
            const char letter[] = {option->letter, '\0'};
            cli_bad_usage(cli, "%s%s %s is missing", option->letter ? "-" : "--",
                          option->letter ? letter : option->name, option->value_name);
            return false;
        }
    }
    return true;
}

bool cli_parse(cli_context *cli, const cli_option *options, size_t least, size_t most)
{
    add_options(cli, options);
    add_common_options(cli);
    if (cli->only_describes || !read_words(cli)) {
        return false;
    }
    if (cli->help) {
        cli_print_help(cli);
        return false;
    }
    return check_complete(cli, least, most) && cli_begin(cli);
}
