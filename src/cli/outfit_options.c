#include "cli/outfit_options.h"

#include <string.h>

bool cli_parse_bone_pair(cli_context *cli, const cli_option *option, const char *text)
{
    sr_outfit_options *options = option->target;
    sartor_bone_pair pair;
    pair.from = cli_split_pair(cli, option, text, &pair.to);
    if (!pair.from) {
        return false;
    }
    for (size_t i = 0; i < options->bone_pairs.count; i++) {
        if (strcmp(options->bone_pairs.items[i].from, pair.from) == 0) {
            cli_bad_usage(cli, "--bone pairs \"%s\" twice", pair.from);
            return false;
        }
    }
    return SR_PUSH(&cli->arena, &options->bone_pairs, pair);
}
