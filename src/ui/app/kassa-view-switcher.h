#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* Chooses between Household, Mine and Everything. It is visible only while the book has private accounts, and
 * starts with the view that was chosen last. */
GtkWidget *kassa_view_switcher_new (KassaBook *book);
