#pragma once

#include "formats/common/kassa-format.h"

/* CAMT.052, .053 and .054, in any version. */
extern const KassaReader kassa_camt_reader;
/* MT940 and MT942. */
extern const KassaReader kassa_mt940_reader;
/* OFX and QFX, as XML or SGML. */
extern const KassaReader kassa_ofx_reader;
extern const KassaReader kassa_qif_reader;
