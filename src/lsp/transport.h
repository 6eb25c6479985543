/* The protocol's framing: JSON-RPC messages, each after a header that gives its length. */
#ifndef PTXKIT_LSP_TRANSPORT_H
#define PTXKIT_LSP_TRANSPORT_H

#include "base/buffer.h"

#include <jansson.h>
#include <stdbool.h>

enum { MAX_MESSAGE_SIZE = 256 << 20 };

enum error_code {
    ERROR_NONE = 0,
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_METHOD_NOT_FOUND = -32601,
    ERROR_INVALID_PARAMS = -32602,
    ERROR_NOT_INITIALIZED = -32002,
    ERROR_REQUEST_FAILED = -32803,
    ERROR_CANCELLED = -32800,
};

/* A message, or why what came was none. */
struct incoming {
    json_t *message;
    enum error_code error;
    char reason[JSON_ERROR_TEXT_LENGTH + 40];
};

/* Start one with its descriptors and its buffer's job, which an I/O error aborts. */
struct transport {
    int input, output;
    struct buffer bytes;
    size_t taken; /* how many of them have been dealt with */
    bool has_ended;

    /* The message under way. */
    size_t body_length;
    bool has_header, has_length, has_other_charset, in_body;
    bool is_lost; /* after a bad header, until the next good one */
};

/* False once the input has ended, and, unless it may wait, if no whole message is there yet. */
bool transport_receive(struct transport *transport, bool may_wait, struct incoming *incoming);

/* Takes over the message. */
void transport_send(struct transport *transport, json_t *message);

#endif
