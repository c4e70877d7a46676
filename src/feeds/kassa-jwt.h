#pragma once

#include "model/kassa-json.h"

/* A JSON Web Token with the algorithm RS256. `private_key` is an RSA key in PEM. */
char *kassa_jwt_sign (JsonObject *claims, const char *key_id, const char *private_key, GError **error);
