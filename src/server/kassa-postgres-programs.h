#pragma once

#include <gio/gio.h>

/* The directory with initdb and postgres: of this major version, or of any usable one if it is 0. */
char *kassa_find_postgres_programs (int major, GError **error);
