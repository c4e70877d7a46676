#pragma once

#include <glib.h>

/* A neural network in ONNX format with one input and one output, run by ONNX Runtime on the CPU. */
typedef struct KassaNetwork KassaNetwork;

/* The path of a model file: next to the program in the build tree, and otherwise in MODELDIR. */
char *kassa_network_find_file (const char *name);
KassaNetwork *kassa_network_load (const char *name, int thread_count, GError **error);
void kassa_network_free (KassaNetwork *self);
/* `input` has three planes of `width` by `height` values. The caller frees the result, which has `*length`
 * values. Several threads may call this at once. */
float *kassa_network_run (KassaNetwork *self, float *input, int width, int height, gsize *length,
                          GError **error);
