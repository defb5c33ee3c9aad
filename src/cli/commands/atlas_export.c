#include "cli/commands.h"

#include "app/atlas/export.h"

static int run(cli_context *cli)
{
    sr_export_job job = {0};
    const cli_option options[] = {
        CLI_OPTION("format", "F", cli_parse_choice, &job.opts.format,
                   "pixi, phaser, libgdx (Spine too), cocos, unity, ngui, godot\nor sartor",
                   .choices = SR_FORMAT_NAMES, .required = true),
        CLI_OUTPUT("DIR", &job.output, "The folder. Files are named after the atlas"),
        CLI_FLAG("no-extensions", &job.opts.drop_extensions,
                 "Name a sprite \"hat\", not \"hat.png\", as Spine needs"),
        CLI_CHOICE("filter", "nearest|linear", &job.opts.filter, SR_PAGE_FILTER_NAMES,
                   "libgdx: how pages are sampled (default: nearest)"),
        CLI_FLAG("own", &job.own, "Export the atlas itself, and not its replacement"),
        CLI_END};
    if (!cli_parse(cli, options, 1, 1)) {
        return cli->exit_code;
    }
    if (cli_given(cli, "filter") && job.opts.format != SR_FORMAT_LIBGDX) {
        return cli_bad_usage(cli, "--filter applies only with --format libgdx");
    }
    job.path = cli->operands.items[0];
    return cli_finish(cli, sr_export_run(&cli->app, &job));
}

const cli_command cli_atlas_export = {
    .name = "atlas export",
    .arguments = "ATLAS.json --format F -o DIR [OPTIONS]",
    .summary = "Write an atlas in an engine's format",
    .details = "The layout is kept if the format can hold it. Otherwise the export is repacked\n"
               "without rotation or tight shapes. The atlas itself never changes.",
    .example = "sartor atlas export out/atlas.json --format phaser -o game/assets",
    .run = run};
