#pragma once

#include "ui/widgets/kassa-context.h"

/* This computer's choices, and the way to the settings that the book's members share. */
void kassa_preferences_open (KassaContext *context);
