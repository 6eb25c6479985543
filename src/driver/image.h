/* What a program hands over to be loaded: PTX text, or several texts as cuLinkComplete joins them.
 */
#ifndef PTXKIT_DRIVER_IMAGE_H
#define PTXKIT_DRIVER_IMAGE_H

#include "driver/driver.h"

/* A joined image is this, then a name and a text for each part, then an empty name. Each ends with
 * a NUL. Programs keep such images on disk, so the mark holds a version. */
#define JOINED_MARK "\177ptxkit-link-1"

/* Checks and links the image, and shows its errors. The name may be null. */
CUresult load_image(const char *image, const char *name, struct jit_options options,
                    ptxkit_module **module);

/* Says why machine code is refused. */
CUresult refuse_machine_code(void);

/* The file's bytes with enough NULs after them to end any image. The caller frees them. */
CUresult read_image(const char *path, char **image, size_t *size);

#endif
