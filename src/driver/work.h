/* What a stream or a graph's node does. */
#ifndef PTXKIT_DRIVER_WORK_H
#define PTXKIT_DRIVER_WORK_H

#include "driver/driver.h"

/* With the numbers of CUgraphNodeType. */
enum work_kind { WORK_KERNEL, WORK_COPY, WORK_FILL, WORK_HOST, WORK_NONE = 5 };

struct kernel_work {
    struct kernel_call call; /* whose parameters are one block: the pointers, then the bytes */
    const uint8_t *bytes;
    struct extent cluster;
    bool is_cooperative;
};

struct work {
    enum work_kind kind;
    union {
        struct kernel_work kernel;
        struct copy_3d copy;
        struct fill_2d fill;
        struct host_call host;
    };
};

/* work.c. Checking gives the error that doing it now would. */
CUresult check_work(const struct work *work);
CUresult do_work(const struct work *work);
CUresult duplicate_work(struct work *to, const struct work *from); /* over what `to` held */
void release_work(struct work *work);

/* launch.c. It takes the values of the call's parameters. */
CUresult make_kernel_work(struct work *work, const struct kernel_call *call);
CUresult check_kernel_work(const struct kernel_work *work);
CUresult do_kernel_work(const struct kernel_work *work);

/* copy.c and fill.c */
CUresult check_copy(const struct copy_3d *copy);
CUresult do_copy(const struct copy_3d *copy);
CUresult check_fill(const struct fill_2d *fill);
CUresult do_fill(const struct fill_2d *fill);

/* stream.c */
bool is_stream(handle self);

/* Does the work, or adds it to the graph that the stream is capturing. */
CUresult submit_work(handle self, const struct work *work);

/* For what cannot be captured: that ends a capture in failure. */
CUresult use_stream_at_once(handle self);

#endif
