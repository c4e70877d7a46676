#pragma once

#include "model/kassa-record-type.h"
#include "store/book/kassa-book.h"

#include <gtk/gtk.h>

/* Suggests the book's names in a popover as one types. Tab and Enter take the highlighted one; Delete and
 * Escape close the suggestions and keep the text. Tags complete the part after the last comma. */
typedef struct KassaNameCompletion KassaNameCompletion;

/* `parent` is or contains `editable`, has a layout manager, and frees the completion when it is disposed. */
KassaNameCompletion *kassa_name_completion_new (GtkWidget *parent, GtkEditable *editable);
void kassa_name_completion_free (KassaNameCompletion *self);
/* Suggests what `func` returns for the typed text instead. A click on a suggestion then activates the entry,
 * which must be a GtkEntry. */
typedef GStrv (*KassaCompleteFunc) (GtkWidget *parent, const char *text);
void kassa_name_completion_set_func (KassaNameCompletion *self, KassaCompleteFunc func);
/* Shows the suggestions for the current text, even if it is empty. */
void kassa_name_completion_show_popover (KassaNameCompletion *self);
/* With a NULL `book` it suggests nothing. */
void kassa_name_completion_set_source (KassaNameCompletion *self, KassaBook *book, KassaRecordType type);
