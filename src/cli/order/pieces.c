#include "cli/order/pieces.h"

#include "base/text.h"

#include <ctype.h>

struct cutter {
    struct unit *unit;
    const char *text;
    uint32_t at, length;
    struct pieces pieces;
};

/* What has been seen of the statement being read. */
struct shape {
    uint32_t depth;
    bool is_function, is_extern, has_initializable_space;
    bool in_initializer, in_pragma, has_body;
};

static bool is(const struct cutter *cutter, struct span token, const char *word)
{
    return token.end - token.begin == strlen(word) && starts_with(cutter->text + token.begin, word);
}

/* The offset just past the next `mark`, or the end. */
static uint32_t past(const struct cutter *cutter, uint32_t from, const char *mark)
{
    const char *found = memmem(cutter->text + from, cutter->length - from, mark, strlen(mark));
    return found ? (uint32_t)((size_t)(found - cutter->text) + strlen(mark)) : cutter->length;
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte == '%';
}

static bool is_map_line(const char *text)
{
    return starts_with(text, "//:FUNC_MAP ") || starts_with(text, "//:VAR_MAP ") ||
           starts_with(text, "//:IND_FUNC_MAP ");
}

static void skip_gap(struct cutter *cutter, bool stops_at_map)
{
    while (cutter->at < cutter->length) {
        const char *at = cutter->text + cutter->at;
        if (isspace((unsigned char)*at) || !*at)
            cutter->at++;
        else if (at[0] == '/' && at[1] == '*')
            cutter->at = past(cutter, cutter->at + 2, "*/");
        else if (at[0] == '/' && at[1] == '/' && !(stops_at_map && is_map_line(at)))
            cutter->at = past(cutter, cutter->at, "\n");
        else
            return;
    }
}

/* A word, a string or one other byte; empty at the end. */
static struct span next_token(struct cutter *cutter)
{
    skip_gap(cutter, false);
    uint32_t begin = cutter->at;
    if (begin == cutter->length)
        return (struct span){begin, begin};
    char first = cutter->text[cutter->at++];
    if (first == '"')
        cutter->at = past(cutter, cutter->at, "\"");
    else if (first == '.' || is_word_byte(first))
        while (is_word_byte(cutter->text[cutter->at]))
            cutter->at++;
    return (struct span){begin, cutter->at};
}

static void add_piece(struct cutter *cutter, struct piece piece)
{
    *VECTOR_PUSH(cutter->unit->job, cutter->pieces.all) = piece;
}

/* A .file in a body moves out, and leaves the body in two pieces. */
static void hoist_file(struct cutter *cutter, struct piece *body, struct span token)
{
    struct span line = {token.begin, past(cutter, token.begin, "\n")};
    body->kind = PIECE_BODY;
    body->text.end = line.begin;
    add_piece(cutter, *body);
    add_piece(cutter, (struct piece){.kind = PIECE_DECLARATION, .text = line});
    *body = (struct piece){.text.begin = line.end};
    cutter->at = line.end;
}

static void note_name(struct cutter *cutter, const struct shape *shape, struct span token)
{
    uint32_t atom =
        intern(&cutter->unit->names, cutter->text + token.begin, token.end - token.begin);
    if (shape->in_initializer)
        *VECTOR_PUSH(cutter->unit->job, cutter->pieces.uses) = (struct name_use){atom, token};
    else
        *map_slot(&cutter->pieces.definitions, atom) = cutter->pieces.all.count + 1;
}

static bool is_variable(const struct shape *shape)
{
    return shape->has_initializable_space && !shape->is_function && !shape->is_extern &&
           !shape->has_body;
}

static void note_keyword(const struct cutter *cutter, struct shape *shape, struct span token)
{
    shape->is_function |= is(cutter, token, ".func") || is(cutter, token, ".entry");
    shape->is_extern |= is(cutter, token, ".extern");
    shape->has_initializable_space |= is(cutter, token, ".global") || is(cutter, token, ".const");
    shape->in_pragma |= shape->is_function && is(cutter, token, ".pragma");
}

/* True if the token ends the statement. */
static bool take_token(struct cutter *cutter, struct shape *shape, struct span token)
{
    char first = cutter->text[token.begin];
    if (first == '{') {
        shape->has_body |= !shape->in_initializer;
        shape->depth++;
    } else if (first == '}') {
        shape->depth -= shape->depth > 0;
        return !shape->depth && !shape->in_initializer;
    } else if (is_variable(shape) && is_word_byte(first) && !isdigit((unsigned char)first)) {
        note_name(cutter, shape, token);
    } else if (shape->depth) {
        return false;
    } else if (first == '.') {
        note_keyword(cutter, shape, token);
    } else if (first == '=' || first == ',') {
        shape->in_initializer = first == '=';
    } else if (first == ';') {
        bool ends_pragma = shape->in_pragma;
        shape->in_pragma = false;
        return !ends_pragma;
    }
    return false;
}

/* Takes the rest of the line too, if it holds no more than a comment. */
static void finish_line(struct cutter *cutter)
{
    const char *rest = cutter->text + cutter->at;
    rest += strspn(rest, " \t\r");
    if (*rest == '\n' || (starts_with(rest, "//") && !is_map_line(rest)))
        cutter->at = past(cutter, cutter->at, "\n");
}

static void cut_statement(struct cutter *cutter, struct piece piece)
{
    struct shape shape = {0};
    piece.first_use = cutter->pieces.uses.count;
    for (struct span token; token = next_token(cutter), token.begin < token.end;) {
        if (shape.has_body && is(cutter, token, ".file"))
            hoist_file(cutter, &piece, token);
        else if (take_token(cutter, &shape, token))
            break;
    }
    finish_line(cutter);
    piece.text.end = cutter->at;
    piece.use_count = cutter->pieces.uses.count - piece.first_use;
    if (shape.has_body)
        piece.kind = PIECE_BODY;
    else
        piece.kind = is_variable(&shape) ? PIECE_VARIABLE : PIECE_DECLARATION;
    add_piece(cutter, piece);
}

static void cut_line(struct cutter *cutter, struct piece piece, enum piece_kind kind)
{
    piece.kind = kind;
    piece.text.end = cutter->at = past(cutter, cutter->at, "\n");
    add_piece(cutter, piece);
}

static void cut_piece(struct cutter *cutter)
{
    struct piece piece = {.comments.begin = cutter->at};
    skip_gap(cutter, true);
    piece.comments.end = piece.text.begin = cutter->at;
    const char *text = cutter->text + cutter->at;
    piece.is_header = starts_with(text, ".version") || starts_with(text, ".target") ||
                      starts_with(text, ".address_size");
    if (piece.is_header || starts_with(text, ".file") || is_map_line(text) || *text == '#')
        cut_line(cutter, piece, PIECE_DECLARATION);
    else if (cutter->at == cutter->length || starts_with(text, "@@DWARF"))
        cut_line(cutter, piece, PIECE_BODY);
    else
        cut_statement(cutter, piece);
}

struct pieces cut_into_pieces(struct unit *unit)
{
    struct cutter cutter = {.unit = unit,
                            .text = unit->source.text,
                            .length = unit->source.length,
                            .pieces.definitions.job = unit->job};
    if (starts_with(cutter.text, "\xEF\xBB\xBF"))
        cutter.at = 3;
    while (cutter.at < cutter.length)
        cut_piece(&cutter);
    return cutter.pieces;
}
