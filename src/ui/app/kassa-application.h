#pragma once

#include <adwaita.h>

#define KASSA_TYPE_APPLICATION (kassa_application_get_type ())
G_DECLARE_FINAL_TYPE (KassaApplication, kassa_application, KASSA, APPLICATION, AdwApplication)

KassaApplication *kassa_application_new (void);
