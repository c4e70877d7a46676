#pragma once

#include "store/review/kassa-inbox.h"

#include <adwaita.h>

/* The inbox's groups of one kind. It hides while there are none. */
#define KASSA_TYPE_INBOX_SECTION (kassa_inbox_section_get_type ())
G_DECLARE_FINAL_TYPE (KassaInboxSection, kassa_inbox_section, KASSA, INBOX_SECTION, AdwPreferencesGroup)

/* `page` must contain the section, and have the boolean property "narrow". */
GtkWidget *kassa_inbox_section_new (KassaBook *book, KassaInboxKind kind, GtkWidget *page);
