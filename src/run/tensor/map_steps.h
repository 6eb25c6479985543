/* The instructions on tensor maps themselves. */
#ifndef PTXKIT_RUN_TENSOR_MAP_STEPS_H
#define PTXKIT_RUN_TENSOR_MAP_STEPS_H

#include "run/machine/machine.h"
#include "run/tensor/tensor_map.h"

/* The map of a lane's tensor copy. False if the lane faulted. */
bool read_tensor_map(struct issue *issue, unsigned lane, struct tensor_map *map);

#endif
