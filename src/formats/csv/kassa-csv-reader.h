#pragma once

#include "formats/common/kassa-format.h"

extern const KassaReader kassa_csv_reader;
