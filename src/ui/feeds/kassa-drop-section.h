#pragma once

#include "store/book/kassa-book.h"

#include <adwaita.h>

/* The items of kassa_drop_directory_list_items() as a list, which `book` owns. */
GListModel *kassa_drop_list_get (KassaBook *book);
void kassa_drop_list_reload (KassaBook *book);
/* Takes `file` off the list, if it is on it. */
void kassa_drop_list_dismiss (KassaBook *book, GFile *file);
/* Review's section for that list. It is hidden while the list is empty. */
GtkWidget *kassa_drop_section_new (KassaBook *book);
