#include "receipts/scanner/kassa-network.h"

#include "model/kassa-error.h"

#include <glib/gi18n.h>
#include <onnxruntime_c_api.h>

/* Of ONNX Runtime 1.17; later versions serve it too. */
#define API_VERSION 17

struct KassaNetwork
{
  const OrtApi *api;
  OrtEnv *environment;
  OrtSession *session;
  OrtAllocator *allocator;
  OrtMemoryInfo *memory;
  char *input_name, *output_name;
};

static gboolean
check_status (const KassaNetwork *self, OrtStatus *status, GError **error)
{
  if (!status)
    return TRUE;
  g_set_error (error, KASSA_ERROR, KASSA_ERROR_INVALID, _ ("Text recognition failed: %s"),
               self->api->GetErrorMessage (status));
  self->api->ReleaseStatus (status);
  return FALSE;
}

#define CALL(function, ...) check_status (self, self->api->function (__VA_ARGS__), error)

char *
kassa_network_find_file (const char *name)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *directory = g_path_get_dirname (program ? program : "/");
  g_autofree char *built = g_build_filename (directory, name, NULL);

  if (g_file_test (built, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&built);
  return g_build_filename (MODELDIR, name, NULL);
}

KassaNetwork *
kassa_network_load (const char *name, int thread_count, GError **error)
{
  KassaNetwork *self = g_new0 (KassaNetwork, 1);
  g_autofree char *path = kassa_network_find_file (name);
  OrtSessionOptions *options = NULL;

  self->api = OrtGetApiBase ()->GetApi (API_VERSION);

  gboolean loaded = CALL (CreateEnv, ORT_LOGGING_LEVEL_ERROR, "kassa", &self->environment)
                    && CALL (DisableTelemetryEvents, self->environment)
                    && CALL (CreateSessionOptions, &options)
                    && CALL (SetIntraOpNumThreads, options, thread_count)
                    && CALL (AddSessionConfigEntry, options, "session.intra_op.allow_spinning", "0")
                    && CALL (AddSessionConfigEntry, options, "session.set_denormal_as_zero", "1")
                    && CALL (DisableMemPattern, options)
                    && CALL (CreateSession, self->environment, path, options, &self->session)
                    && CALL (GetAllocatorWithDefaultOptions, &self->allocator)
                    && CALL (CreateCpuMemoryInfo, OrtArenaAllocator, OrtMemTypeDefault, &self->memory)
                    && CALL (SessionGetInputName, self->session, 0, self->allocator, &self->input_name)
                    && CALL (SessionGetOutputName, self->session, 0, self->allocator, &self->output_name);

  self->api->ReleaseSessionOptions (options);
  if (!loaded)
    g_clear_pointer (&self, kassa_network_free);
  return self;
}

void
kassa_network_free (KassaNetwork *self)
{
  if (self->input_name)
    self->allocator->Free (self->allocator, self->input_name);
  if (self->output_name)
    self->allocator->Free (self->allocator, self->output_name);
  self->api->ReleaseMemoryInfo (self->memory);
  self->api->ReleaseSession (self->session);
  self->api->ReleaseEnv (self->environment);
  g_free (self);
}

float *
kassa_network_run (KassaNetwork *self, float *input, int width, int height, gsize *length, GError **error)
{
  const int64_t shape[] = { 1, 3, height, width };
  OrtValue *tensor = NULL, *output = NULL;
  OrtTensorTypeAndShapeInfo *info = NULL;
  void *values = NULL;

  gboolean succeeded =
      CALL (CreateTensorWithDataAsOrtValue, self->memory, input, sizeof (float) * 3 * width * height, shape,
            G_N_ELEMENTS (shape), ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &tensor)
      && CALL (Run, self->session, NULL, (const char *[]){ self->input_name }, (const OrtValue *[]){ tensor },
               1, (const char *[]){ self->output_name }, 1, &output)
      && CALL (GetTensorTypeAndShape, output, &info) && CALL (GetTensorShapeElementCount, info, length)
      && CALL (GetTensorMutableData, output, &values);
  float *result = succeeded ? g_memdup2 (values, *length * sizeof (float)) : NULL;

  self->api->ReleaseTensorTypeAndShapeInfo (info);
  self->api->ReleaseValue (tensor);
  self->api->ReleaseValue (output);
  return result;
}
