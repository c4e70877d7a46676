#pragma once

#include <glib.h>
#include <locale.h>

static inline void
use_locale (const char *name)
{
  g_autofree char *directory = g_test_build_filename (G_TEST_BUILT, "model", NULL);

  g_setenv ("LOCPATH", directory, TRUE);
  g_assert_nonnull (setlocale (LC_ALL, name));
}
