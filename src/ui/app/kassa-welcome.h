#pragma once

#include <adwaita.h>

/* The window of the first run, and of every later new book. */
#define KASSA_TYPE_WELCOME (kassa_welcome_get_type ())
G_DECLARE_FINAL_TYPE (KassaWelcome, kassa_welcome, KASSA, WELCOME, AdwApplicationWindow)

/* Proposes the file's currency for the book, and imports the file once that is created. */
void kassa_welcome_add_file (KassaWelcome *self, GFile *file);
