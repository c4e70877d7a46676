"""Makes up receipts: their rows, and then a photo or a PDF of them. Needs ImageMagick and qrencode."""

import base64
import datetime
import random
import subprocess
from dataclasses import dataclass

SHOPS = {
    "de": [
        "Frischmarkt Huber",
        "NAHKAUF SÜD",
        "Bäckerei Sonnenkorn",
        "Löwen-Apotheke",
        "BAUPROFI",
        "Gasthaus Linde",
    ],
    "at": ["ALPENMARKT", "Konditorei Edelweiß", "Drogerie Pichler", "Trafik am Eck", "Café Donaublick"],
    "uk": ["Harbour Foods", "THE COPPER KETTLE", "Miller & Finch", "GREENWAY STORES"],
    "us": ["Maple Grocery", "SUNRISE DINER", "Canyon Hardware", "QUICKSTOP MARKET"],
}
ADDRESSES = {
    "de": ["Gartenstraße 14", "79098 Freiburg", "Tel. 0761 555 0142"],
    "at": ["Mühlgasse 7", "8020 Graz", "UID ATU12345678"],
    "uk": ["27 Quay Street", "Bristol BS1 4DB", "VAT No. 123 4567 89"],
    "us": ["1450 Elm Avenue", "Dayton, OH 45402", "(937) 555-0117"],
}
GERMAN = {
    "items": ["Vollmilch 3,5%", "Bauernbrot", "Bio Eier 10er", "Äpfel rot", "Kaffee 500g", "Wasser 0,75l",
              "Zahnpasta", "Butter", "Gouda jung", "Schrauben 4x40", "Pfand", "Geburtstagskarte", "Olivenöl"],
    "total": ["SUMME", "Summe EUR", "Gesamt", "ZU ZAHLEN", "Gesamtbetrag", "TOTAL", "Summe:"],
    "subtotal": ["Zwischensumme", "Zw-Summe"],
    "discount": ["Rabatt 10%", "Aktionsrabatt", "Coupon"],
    "cash": ["Gegeben BAR", "Bar", "Bargeld EUR", "Geg. BAR"],
    "change": ["Rückgeld", "Zurück", "Rückgeld BAR EUR", "Restgeld"],
    "card": ["Kartenzahlung", "girocard", "VISA", "EC-Karte EUR"],
    "saved": ["Sie haben gespart", "Ihre Ersparnis gesamt"],
    "until": ["Umtausch bis", "Gutschein gültig bis"],
    "thanks": ["Vielen Dank für Ihren Einkauf", "Mo-Sa 7.00 - 20.00 Uhr"],
}  # fmt: skip
ENGLISH = {
    "items": ["Whole milk", "Sourdough loaf", "Eggs x12", "Apples", "Ground coffee", "Water 1.5L",
              "Toothpaste", "Butter", "Cheddar", "Total Care Rinse", "Birthday card", "Olive oil"],
    "total": ["TOTAL", "Total", "BALANCE DUE", "Amount Due", "TOTAL TO PAY", "Grand Total"],
    "subtotal": ["Subtotal", "SUB TOTAL"],
    "discount": ["Discount", "Coupon", "Member offer"],
    "cash": ["CASH", "Cash tendered"],
    "change": ["CHANGE", "Change due"],
    "card": ["VISA", "Debit card", "Mastercard"],
    "saved": ["You saved", "TOTAL SAVINGS"],
    "until": ["Return by", "Offer valid until"],
    "thanks": ["Thank you, see you soon", "Please keep your receipt"],
}  # fmt: skip
DATE_FORMATS = {
    "de": ["%d.%m.%Y", "%d.%m.%y", "%Y-%m-%d"],
    "at": ["%d.%m.%Y", "%d.%m.%y"],
    "uk": ["%d/%m/%Y", "%d/%m/%y", "%d %b %Y"],
    "us": ["%m/%d/%Y", "%m/%d/%y", "%b %d, %Y"],
}
FONTS = ["DejaVu-Sans-Mono", "DejaVu-Sans-Mono", "DejaVu-Sans-Mono-Bold", "DejaVu-Sans", "DejaVu-Serif"]


@dataclass
class Receipt:
    total: str
    date: str
    payee: str
    rows: list  # (left, right, size); a row whose right is None is centred
    code: str = ""


def make_code(dice, country, day, cents):
    signature = base64.b64encode(dice.randbytes(64)).decode()
    gross = f"{cents / 100:.2f}"
    if country == "at":
        amounts = f"{gross}_0.00_0.00_0.00_0.00".replace(".", ",")
        return f"_R1-AT1_K1_4711_{day}T12:30:00_{amounts}_c3Vt_5a1b_cHJldg==_{signature}"
    times = f"{day}T11:30:00.000Z;" * 2
    sale = f"Beleg^{gross}_0.00_0.00_0.00_0.00^{gross}:Bar"
    return f"V0;K1;Kassenbeleg-V1;{sale};7;9;{times}ecdsa;unixTime;{signature}"


def make_receipt(seed):
    dice = random.Random(seed)
    country = dice.choice(["de", "de", "at", "uk", "us"])
    german = country in ("de", "at")
    words = GERMAN if german else ENGLISH
    sign = dice.choice(["", {"uk": "£{}", "us": "${}"}.get(country, "{} €")]) or "{}"
    day = datetime.date(2024, 1, 1) + datetime.timedelta(dice.randrange(700))
    shop, spell = dice.choice(SHOPS[country]), dice.choice(DATE_FORMATS[country])
    rule = [(dice.choice("-=*") * 30, None, 1)] * dice.randrange(2)

    def money(cents):
        text = f"{cents / 100:,.2f}"
        return text.translate(str.maketrans(",.", ".,")) if german else text

    def row(kind, cents, size=1):
        return (dice.choice(words[kind]), sign.format(money(cents)), size)

    stamp = [(dice.choice(["", "Datum: " if german else "Date: "]) + day.strftime(spell), "14:07", 1)]
    stamp_on_top = dice.random() < 0.4
    rows = [(shop, None, dice.choice([1, 1.3, 1.6])), *[(line, None, 1) for line in ADDRESSES[country]]]
    rows += stamp * stamp_on_top + rule
    total, tax_class = 0, dice.choice(["", " A", " B"])
    for _ in range(dice.randint(1, 14)):
        count, price = dice.choice([1, 1, 1, 2, 3]), dice.randint(19, dice.choice([500, 2000, 2000, 30000]))
        rows.append((dice.choice(words["items"]), money(count * price) + tax_class, 1))
        rows += [(f"  {count} x {money(price)}", "", 1)] * (count > 1)
        total += count * price
    discount = total // 10 if dice.random() < 0.35 else 0
    if discount or country == "us":
        rows.append(row("subtotal", total))
    if discount:
        rows.append((dice.choice(words["discount"]), "-" + money(discount), 1))
    total -= discount
    if country == "us":
        rows.append(("Sales Tax 7.25%", money(tax := round(total * 0.0725)), 1))
        total += tax
    rows += [*rule, row("total", total, dice.choice([1, 1, 1.4])), *rule]

    payment = dice.random()
    if payment < 0.5:
        note = dice.choice([500, 1000, 5000])
        rows += [row("cash", given := (total // note + 1) * note), row("change", given - total)]
    elif payment < 0.85:
        rows.append(row("card", total))
    rate = 19 if country == "de" else 20
    net = round(total * 100 / (100 + rate))
    if country != "us" and dice.random() < 0.5:
        rows.append(
            ("MwSt" if german else "VAT", "Netto  Steuer  Brutto" if german else "Net  VAT  Gross", 1)
        )
        rows.append((f"A {rate}%", f"{money(net)}  {money(total - net)}  {money(total)}", 1))
    elif country != "us":
        rows.append((f"enth. MwSt {rate}%" if german else f"VAT {rate}%", money(total - net), 1))
    rows += [row("saved", discount)] * bool(discount) + stamp * (not stamp_on_top)
    if dice.random() < 0.3:
        rows.append(
            (f"{dice.choice(words['until'])} {(day + datetime.timedelta(30)).strftime(spell)}", None, 1)
        )
    rows.append((dice.choice(words["thanks"]), None, 1))
    code = make_code(dice, country, day, total) if german and dice.random() < 0.25 else ""
    return Receipt(f"{total / 100:.2f}", day.isoformat(), shop, rows, code)


def photograph(receipt, path, seed):
    """Paper on a table: tilted, in perspective, unevenly lit, blurred and noisy."""
    dice = random.Random(f"photo {seed}")
    points, width, y = 30, 760, 40
    spacing, ink = dice.uniform(1.15, 1.5), dice.randint(0, 45)
    marks = []
    for left, right, size in receipt.rows:
        marks += ["-pointsize", round(points * size), "-gravity", "North" if right is None else "NorthWest"]
        marks += ["-annotate", f"+{0 if right is None else 30}+{y}", left.replace("%", "%%")]
        marks += ["-gravity", "NorthEast", "-annotate", f"+30+{y}", right] * bool(right)
        y += round(points * size * spacing)
    code = b""
    if receipt.code:
        code = subprocess.check_output(["qrencode", "-s", "6", "-o", "-", receipt.code])
        marks += ["png:-", "-gravity", "North", "-geometry", f"+0+{y}", "-composite", "-geometry", "+0+0"]
        y += 460
    height, lean, table = y + 50, dice.randint(0, 35), f"gray{dice.choice([12, 25, 40, 60, 85])}"
    corners = (
        f"0,0 {lean},0  {width},0 {width - lean},0  0,{height} 0,{height}  {width},{height} {width},{height}"
    )
    light = (
        f"0,0 gray{dice.randint(50, 100)} %w,0 gray{dice.randint(65, 100)} 0,%h gray{dice.randint(65, 100)}"
    )
    command = [
        "convert",
        "-seed",
        seed,
        "-size",
        f"{width}x{height}",
        "xc:gray95",
        "-font",
        dice.choice(FONTS),
    ]
    command += ["-fill", f"gray{ink}", *marks, "+gravity", "-colorspace", "Gray", "-background", table]
    command += ["-virtual-pixel", "background", "-filter", "point", "-distort", "Perspective", corners]
    command += ["-bordercolor", table, "-border", dice.randint(20, 160)]
    command += ["-distort", "SRT", dice.uniform(-7, 7), "+filter", "-blur", f"0x{dice.uniform(0.4, 1.7)}"]
    command += [
        "(",
        "+clone",
        "-sparse-color",
        "Barycentric",
        light,
        ")",
        "-compose",
        "Multiply",
        "-composite",
    ]
    command += [
        "-resize",
        f"{dice.randint(60, 130)}%",
        "-attenuate",
        dice.uniform(0.1, 0.5),
        "+noise",
        "Gaussian",
    ]
    command += ["-colorspace", "Gray", "-quality", dice.randint(60, 90), path]
    subprocess.run(list(map(str, command)), input=code, check=True)
    return path


def write_pdf(rows, path, padding=b""):
    """A page with all the left halves of the rows and then all the right ones, as invoices are often set."""
    text = b""
    for column in 0, 1:
        for number, row in enumerate(rows):
            cell = (row[column] or "").encode("cp1252").hex()
            text += f"BT /F 10 Tf {60 + 340 * column} {790 - 16 * number} Td <{cell}> Tj ET\n".encode()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        b"<</Length %d>>stream\n%s\nendstream" % (len(text), text),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        b"<</Length %d>>stream\n%s\nendstream" % (len(padding), padding),
    ]
    body, table = b"%PDF-1.4\n", b"xref\n0 7\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    path.write_bytes(body + table + b"trailer<</Size 7/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(body))
    return path
