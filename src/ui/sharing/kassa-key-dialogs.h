#pragma once

#include "ui/widgets/kassa-context.h"

/* For the owner: encrypts a book that release 0.1.0 shared, or replaces the key of an encrypted one. */
void kassa_encrypt_dialog_open (KassaContext *context);
void kassa_recovery_code_dialog_open (KassaContext *context);
