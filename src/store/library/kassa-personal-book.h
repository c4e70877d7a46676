#pragma once

#include "store/book/kassa-book.h"

/* A write function that copies the accounts of the book at `path`, with all that belongs to them, as private
 * accounts. That book keeps them. Its budget and its debts are not copied. */
gboolean kassa_personal_book_add (KassaTransaction *transaction, gpointer path, GError **error);
/* The path of the book into which version 0.1.0 moved accounts of this one, unless they are back; or NULL. */
char *kassa_personal_book_find (KassaBook *book);
