#pragma once

#include "ui/widgets/kassa-editor.h"

/* If the record is private, gives its editor a banner that says so and shares it. `id` may be empty. */
void kassa_privacy_banner_add (KassaEditor *editor, KassaBook *book, KassaRecordType type, KassaId id);
