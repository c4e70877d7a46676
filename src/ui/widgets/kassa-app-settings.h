#pragma once

#include <gio/gio.h>

/* This computer's preferences. */
GSettings *kassa_app_settings_get (void);
