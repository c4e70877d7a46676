#pragma once

#include "store/people/kassa-person.h"
#include "ui/widgets/kassa-editor.h"

/* A person's name and login. */
#define KASSA_TYPE_PERSON_EDITOR (kassa_person_editor_get_type ())
G_DECLARE_FINAL_TYPE (KassaPersonEditor, kassa_person_editor, KASSA, PERSON_EDITOR, KassaEditor)

/* A NULL `person` adds one. */
void kassa_person_editor_open (KassaContext *context, const KassaPerson *person);
