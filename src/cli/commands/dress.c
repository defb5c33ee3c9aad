#include "app/wardrobe/dress.h"

#include "cli/commands.h"
#include "io/text/color.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_LOOKS = 100000, SHEET_LOOKS = 16 };

static bool parse_wear(cli_context *cli, const cli_option *option, const char *text)
{
    sr_crowd_request *request = option->target;
    sr_wear wear;
    wear.slot = cli_split_pair(cli, option, text, &wear.item);
    return wear.slot && SR_PUSH(&cli->arena, &request->wears, wear);
}

static bool parse_tint(cli_context *cli, const cli_option *option, const char *text)
{
    sr_crowd_request *request = option->target;
    const char *value;
    sr_named_tint tint = {cli_split_pair(cli, option, text, &value), {0}};
    if (tint.name && *value && (!sr_color_parse(value, &tint.color) || tint.color.a != 255)) {
        cli_bad_usage(cli, "--tint takes a colour as #rrggbb, not \"%s\"", value);
        return false;
    }
    return tint.name && SR_PUSH(&cli->arena, &request->tints, tint);
}

static bool parse_seed(cli_context *cli, const cli_option *option, const char *text)
{
    sr_crowd_request *request = option->target;
    char *end;
    errno = 0;
    long long seed = strtoll(text, &end, 10);
    if (end == text || *end || errno != 0 || seed < 0) {
        cli_bad_usage(cli, "--random takes a seed, a whole number from 0 up, not \"%s\"", text);
        return false;
    }
    request->random = true;
    request->seed = (uint64_t)seed;
    return true;
}

static int run(cli_context *cli)
{
    sr_dress_job job = {0};
    sr_crowd_request *request = &job.request;
    const cli_option options[] = {
        CLI_OPTION("wear", "SLOT=ITEM", parse_wear, request, "Wear an item; SLOT= empties the slot",
                   .repeats = true, .takes_pairs = true),
        CLI_OPTION("tint", "NAME=#rrggbb", parse_tint, request,
                   "Colour a slot or a named colour; NAME= clears it", .repeats = true,
                   .takes_pairs = true),
        CLI_TEXT("look", "F.json", &request->look_path, "Start from a saved look"),
        CLI_TEXT("save-look", "F.json", &job.save_look, "Save the look"),
        CLI_OPTION("random", "SEED", parse_seed, request, "Choose the rest at random, by the rules",
                   .repeats = false),
        CLI_UINT("count", "N", &request->count, 1, MOST_LOOKS,
                 "Random looks to make, in numbered files"),
        CLI_FLAG("sheet", &job.sheet, "Put them in one picture (16, unless --count is given)"),
        CLI_TEXT("cache", "DIR", &job.network.cache,
                 "Where downloads are kept (default: ~/.cache/sartor)"),
        CLI_FLAG("offline", &job.network.offline, "Use only what the cache has of a URL"),
        CLI_FLOAT("timeout", "SECONDS", &job.network.timeout, 0.01, 3600,
                  "How long a server may stall (default: 10)"),
        CLI_OPTION("output", "OUT.png", cli_parse_text, &job.output, "The picture, or a folder",
                   .letter = 'o'),
        CLI_END};
    if (!cli_parse(cli, options, 1, 1)) {
        return cli->exit_code;
    }
    if (job.output ? !*job.output : !job.save_look) {
        return cli_bad_usage(cli, "-o OUT.png is missing");
    }
    if (request->count > 1 && !request->random) {
        return cli_bad_usage(cli, "--count needs --random SEED, or every look would be the same");
    }
    if (request->count == 0) {
        request->count = job.sheet && request->random ? SHEET_LOOKS : 1;
    }
    job.wardrobe = cli->operands.items[0];
    return cli_finish(cli, sr_dress_run(&cli->app, &job));
}

const cli_command cli_dress = {
    .name = "dress",
    .arguments = "WARDROBE|URL --wear SLOT=ITEM... -o OUT.png",
    .summary = "Make a look from a wardrobe",
    .details = "A wardrobe is a folder with a sub-folder for each slot and a file for each item.\n"
               "Layers stack in the order of its wardrobe.json, or else in the order of the flags.",
    .example =
        "sartor dress doll --wear head=round --wear hair=long --tint hair=#e5c878 -o look.png\n"
        "sartor dress doll --random 1 --count 12 --sheet -o sheet.png",
    .run = run,
};
