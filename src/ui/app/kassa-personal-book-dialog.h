#pragma once

#include "ui/widgets/kassa-context.h"

/* Asks which of the user's other books to copy into this one as private accounts. */
void kassa_personal_book_dialog_open (KassaContext *context);
/* Opens that dialog if version 0.1.0 moved accounts of this book into a separate one, until it is declined.
 */
void kassa_personal_book_dialog_offer (KassaContext *context);
