#include "cli/commands.h"
#include "cli/rewrite.h"
#include "emit/format/format.h"

static bool produce(const struct settings *settings, struct unit *unit, struct buffer *out)
{
    (void)settings;
    return format_source(unit, out);
}

static bool verify(const struct settings *settings, struct unit *unit, const struct buffer *text)
{
    (void)settings;
    return same_tokens(unit, text->text, text->length);
}

int fmt_command(int argc, char **argv)
{
    struct argp own = rewrite_argp;
    own.args_doc = "[FILE|DIRECTORY]...";
    own.doc = "Lay PTX out in one way, keeping every token and comment. The result goes to stdout "
              "unless an option says otherwise.";
    struct rewrite_options options = {.shared.settings.rules.no_warnings = true,
                                      .produce = produce,
                                      .verify = verify,
                                      .participle = "formatted"};
    parse_options(argc, argv, &own, OPTIONS_DIALECT | OPTIONS_JOBS | OPTIONS_EXCLUDE,
                  &options.shared);
    return (int)rewrite_files(&options);
}
