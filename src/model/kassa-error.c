#include "model/kassa-error.h"

G_DEFINE_QUARK (kassa - error - quark, kassa_error)
