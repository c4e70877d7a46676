#pragma once

#include "ui/widgets/kassa-context.h"

/* The bank feeds with their states, the inbox directory, and the switch for the ECB's rates. */
void kassa_feeds_dialog_open (KassaContext *context);
