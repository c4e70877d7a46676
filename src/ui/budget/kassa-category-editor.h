#pragma once

#include "store/budget/kassa-categories.h"
#include "ui/widgets/kassa-editor.h"

#define KASSA_TYPE_CATEGORY_EDITOR (kassa_category_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaCategoryEditor, kassa_category_editor, KASSA, CATEGORY_EDITOR, KassaEditor)

/* A NULL `category` adds one. */
void kassa_category_editor_open (KassaContext *context, const KassaCategory *category);

typedef enum
{
  KASSA_CATEGORY_FIELD_NAME,
  KASSA_CATEGORY_FIELD_NOTE,
  KASSA_CATEGORY_FIELD_TARGET, /* turns the target on */
} KassaCategoryField;

/* The same with the focus on `field`. */
void kassa_category_editor_open_at (KassaContext *context, const KassaCategory *category,
                                    KassaCategoryField field);
