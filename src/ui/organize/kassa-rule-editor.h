#pragma once

#include "store/rules/kassa-rules.h"
#include "ui/widgets/kassa-editor.h"

/* Adds or changes a rule, and applies it to the book's bookings if asked to. */
#define KASSA_TYPE_RULE_EDITOR (kassa_rule_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaRuleEditor, kassa_rule_editor, KASSA, RULE_EDITOR, KassaEditor)

/* A NULL `id` adds one. */
void kassa_rule_editor_open (KassaContext *context, const char *id);
/* Starts a new rule from a booking. */
void kassa_rule_editor_open_for_booking (KassaContext *context, const char *booking);
