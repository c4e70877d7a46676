"""Servers on loopback for the protocols of SimpleFIN, Enable Banking and the ECB, with their faults."""

import base64
import dataclasses
import datetime
import hashlib
import http.server
import io
import json
import subprocess
import threading
import urllib.parse
import uuid
import zipfile
from decimal import Decimal

TODAY = datetime.datetime.now(datetime.UTC).date()
SHA256_DIGEST_PREFIX = bytes.fromhex("3031300d060960864801650304020105000420")  # of PKCS #1 v1.5
GATEWAY_TIMEOUT = (524, "error code: 524")


def days_ago(count):
    return TODAY - datetime.timedelta(days=count)


def to_timestamp(date, hour=12):
    return int(datetime.datetime.combine(date, datetime.time(hour), datetime.UTC).timestamp())


@dataclasses.dataclass
class Line:
    date: datetime.date
    amount: Decimal
    payee: str
    is_pending: bool = False


@dataclasses.dataclass
class Account:
    name: str
    currency: str = "USD"
    iban: str | None = None
    opening: Decimal = Decimal(1000)
    lines: list = dataclasses.field(default_factory=list)

    def add_line(self, date, amount, payee, is_pending=False):
        self.lines.append(Line(date, Decimal(amount), payee, is_pending))
        return self.lines[-1]

    def list_booked_lines(self):
        return [line for line in self.lines if not line.is_pending]

    def get_balance(self):
        return f"{self.opening + sum(line.amount for line in self.list_booked_lines()):.2f}"


@dataclasses.dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: dict | None
    response: tuple = ()


class LocalServer:
    """A subclass has respond(request), which returns (status, body) or (status, body, headers)."""

    def __init__(self, *accounts):
        self.accounts = list(accounts)
        self.today = TODAY
        self.requests = []
        self.fault = None  # a fault's name, or a response for every request
        owner = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def handle_request(self):
                url = urllib.parse.urlsplit(self.path)
                text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query = dict(urllib.parse.parse_qsl(url.query))
                request = Request(self.command, url.path, query, self.headers, json.loads(text or "null"))
                owner.requests.append(request)
                request.response = owner.fault if isinstance(owner.fault, tuple) else owner.respond(request)
                status, body, *headers = request.response
                body = json.dumps(body) if isinstance(body, dict) else body
                body = body.encode() if isinstance(body, str) else body
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_DELETE = handle_request

            def log_message(self, *_):
                pass

        self._server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class SimpleFinServer(LocalServer):
    """Faults: "missing data" and "needs attention". Raising `link_count` changes all IDs."""

    PASSWORD = "feed-secret-7f3a"
    INSTITUTION = "First Prairie <Bank> & Trust"

    def __init__(self, *accounts, version=2):
        super().__init__(*accounts)
        self.version = version
        self.link_count = 0
        self._unclaimed = set()

    def create_token(self):
        path = f"/claim/{uuid.uuid4()}"
        self._unclaimed.add(path)
        return base64.b64encode((self.url + path).encode()).decode()

    def respond(self, request):
        if request.method == "POST":
            if request.path not in self._unclaimed or request.headers["Content-Length"] != "0":
                return 403, "Forbidden (was it already claimed?)"
            self._unclaimed.remove(request.path)
            return 200, self.url.replace("//", f"//user:{self.PASSWORD}@") + "/simplefin"
        credentials = base64.b64encode(f"user:{self.PASSWORD}".encode()).decode()
        if (
            request.path != "/simplefin/accounts"
            or request.headers["Authorization"] != f"Basic {credentials}"
        ):
            return 403, "Forbidden"
        version = min(self.version, int(request.query.get("version", 1)))
        accounts = [self._describe(index, request.query, version) for index in range(len(self.accounts))]
        errors = []
        if self.fault:
            accounts[0]["transactions"] = accounts[0]["transactions"][1::2]
            errors = [{"code": "act.missingdata", "msg": "Incomplete", "account_id": accounts[0]["id"]}]
        if self.fault == "needs attention" or (self.fault and version == 1):
            message = f"Connection to {self.INSTITUTION} may need attention"
            errors = [{"code": "con.auth", "msg": message, "conn_id": f"CON-{self.link_count}"}]
        if version == 1:
            return 200, {"errors": [error["msg"] for error in errors], "accounts": accounts}
        connection = {"conn_id": f"CON-{self.link_count}", "name": self.INSTITUTION, "org_id": "prairie"}
        return 200, {
            "errlist": errors,
            "connections": [connection | {"sfin_url": self.url}],
            "accounts": accounts,
        }

    def _describe(self, index, query, version):
        account = self.accounts[index]
        start, end = float(query.get("start-date", 0)), float(query.get("end-date", "inf"))
        # Some servers send pending lines unasked, and then post them under another ID.
        transactions = [
            {
                "id": f"TRN-{self.link_count}-{index}-{position}-{line.is_pending}",
                "posted": to_timestamp(line.date) * (not line.is_pending or position % 2),
                "amount": f"{line.amount:.2f}",
                "description": line.payee,
                "pending": line.is_pending,
            }
            for position, line in enumerate(account.lines)
            if start <= to_timestamp(line.date) < end
        ]
        origin = {"org": {"name": self.INSTITUTION, "sfin-url": self.url}}
        return (origin if version == 1 else {"conn_id": f"CON-{self.link_count}"}) | {
            "id": f"ACT-{self.link_count}-{index}",
            "name": account.name,
            "currency": account.currency,
            "balance": account.get_balance(),
            "balance-date": to_timestamp(self.today),
            "transactions": transactions[::-1],
        }


def _decode_base64url(text):
    return base64.urlsafe_b64decode(text + "==")


class EnableBankingServer(LocalServer):
    """Faults: empty pages, repeated page, endless pages, no balance, account error, rate limit."""

    APPLICATION_ID = "0b7e6c1a-52d4-4f0e-9a53-6d1f2c8e4b90"
    BANK = "Hansebank"
    PAGE_SIZE = 12
    CONSENT_DAYS = 180

    def __init__(self, *accounts):
        super().__init__(*accounts)
        self.private_key = subprocess.run(
            ["openssl", "genrsa", "2048"], capture_output=True, check=True
        ).stdout
        modulus = subprocess.check_output(["openssl", "rsa", "-noout", "-modulus"], input=self.private_key)
        self._modulus = int(modulus.removeprefix(b"Modulus="), 16)
        self._authorization = self._code = self.consent_end = None
        self._uids = []

    def give_consent(self):
        """Returns the address at which the browser ends."""
        self._code = str(uuid.uuid4())
        return f"{self._authorization['redirect_url']}?state={self._authorization['state']}&code={self._code}"

    def connect(self, environment, key_path, *words):
        """Runs `kassa-cli` with `words`, such as "feeds add enable-banking", and answers its prompt."""
        key_path.write_bytes(self.private_key)
        options = [
            "--application",
            self.APPLICATION_ID,
            "--key",
            key_path,
            "--country=de",
            "--bank",
            self.BANK,
        ]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(
            ["kassa-cli", "--json", *words, *options], env=environment, text=True, **pipes
        ) as process:
            prompt = process.stderr.readline()
            output, errors = process.communicate(self.give_consent() + "\n")
        assert process.returncode == 0, prompt + errors
        return json.loads(output)["id"]

    def _verify_token(self, request):
        header, claims, signature = request.headers["Authorization"].removeprefix("Bearer ").split(".")
        padded_digest = pow(int.from_bytes(_decode_base64url(signature)), 65537, self._modulus).to_bytes(256)
        digest_info = SHA256_DIGEST_PREFIX + hashlib.sha256(f"{header}.{claims}".encode()).digest()
        assert padded_digest == b"\0\1" + (b"\0" + digest_info).rjust(254, b"\xff")
        header, claims = (json.loads(_decode_base64url(part)) for part in (header, claims))
        assert header == {"typ": "JWT", "alg": "RS256", "kid": self.APPLICATION_ID}
        assert (claims["iss"], claims["aud"]) == ("enablebanking.com", "api.enablebanking.com")
        assert 0 < claims["exp"] - claims["iat"] <= 86400

    @staticmethod
    def _fail(status, error):
        return status, {"code": status, "error": error, "message": error.replace("_", " ").capitalize()}

    def respond(self, request):
        self._verify_token(request)
        match request.method, request.path.split("/")[1:]:
            case "GET", ["application"]:
                return 200, {
                    "name": "Home",
                    "kid": self.APPLICATION_ID,
                    "redirect_urls": ["https://localhost"],
                    "environment": "PRODUCTION",
                    "active": True,
                    "countries": ["DE"],
                    "services": ["AIS"],
                }
            case "GET", ["aspsps"]:
                bank = {
                    "name": self.BANK,
                    "country": "DE",
                    "maximum_consent_validity": self.CONSENT_DAYS * 86400,
                    "logo": f"{self.url}/logo",
                    "psu_types": ["personal"],
                    "auth_methods": [],
                    "beta": False,
                }
                return 200, {"aspsps": [bank] if request.query["country"] == "DE" else []}
            case "POST", ["auth"]:
                valid_until = datetime.datetime.fromisoformat(request.body["access"]["valid_until"])
                assert valid_until - datetime.datetime.now(datetime.UTC) <= datetime.timedelta(
                    self.CONSENT_DAYS
                )
                self._authorization = request.body
                return 200, {
                    "url": f"{self.url}/consent",
                    "authorization_id": str(uuid.uuid4()),
                    "psu_id_hash": "0",
                }
            case "POST", ["sessions"]:
                return self._create_session(request)
            case "DELETE", ["sessions", _]:
                self._uids = []
                return 200, {"message": "OK"}
            case "GET", ["accounts", uid, resource]:
                return self._read_account(uid, resource, request.query)
        return 404, {"message": "Not found"}

    def _create_session(self, request):
        if request.body["code"] != self._code:
            return self._fail(422, "WRONG_AUTHORIZATION_CODE")
        self._code = None
        self._uids = [str(uuid.uuid4()) for _ in self.accounts]
        self.consent_end = self.today + datetime.timedelta(self.CONSENT_DAYS)
        accounts = [
            {
                "uid": uid,
                "identification_hash": f"hash-{account.name}",
                "identification_hashes": [f"hash-{account.name}"],
                "account_id": {"iban": account.iban},
                "currency": account.currency,
                "cash_account_type": "CACC",
                "product": account.name,
            }
            for uid, account in zip(self._uids, self.accounts, strict=True)
        ]
        granted = {name: self._authorization[name] for name in ("aspsp", "psu_type", "access")}
        return 200, granted | {"session_id": str(uuid.uuid4()), "accounts": accounts}

    def _read_account(self, uid, resource, query):
        if uid not in self._uids or self.today > self.consent_end:
            return self._fail(401, "EXPIRED_SESSION")
        account = self.accounts[self._uids.index(uid)]
        if self.fault == "rate limit" and account is self.accounts[-1]:
            return self._fail(429, "ASPSP_RATE_LIMIT_EXCEEDED")
        if self.fault == "account error" and account is self.accounts[0] and "continuation_key" in query:
            return self._fail(400, "ASPSP_ERROR")
        if resource == "transactions":
            return self._list_transactions(account, query)
        if self.fault == "no balance":
            return self._fail(400, "ASPSP_ERROR")
        amounts = {"ITAV": "99999.00", "ITBD": account.get_balance()}
        balances = [
            {
                "name": kind,
                "balance_type": kind,
                "balance_amount": {"amount": amount, "currency": account.currency},
            }
            for kind, amount in amounts.items()
        ]
        return 200, {"balances": balances}

    def _list_transactions(self, account, query):
        start = datetime.date.fromisoformat(query["date_from"])
        if (self.today - start).days > 90:
            return self._fail(422, "WRONG_TRANSACTIONS_PERIOD")
        lines = [line for line in reversed(account.lines) if line.date >= start]
        request_index = int(query.get("continuation_key", "+/0").removeprefix("+/"))
        page_index = request_index // 2 if self.fault in ("empty pages", "repeated page") else request_index
        offset = page_index * self.PAGE_SIZE
        page = lines[offset : offset + self.PAGE_SIZE]
        next_index = request_index + 1 if offset + self.PAGE_SIZE < len(lines) else None
        if self.fault == "empty pages" and request_index % 2 == 0:
            page, next_index = [], request_index + 1
        if self.fault == "endless pages":
            next_index = 1
        transactions = [self._describe(account, line, offset + index) for index, line in enumerate(page)]
        return 200, {"transactions": transactions, "continuation_key": next_index and f"+/{next_index}"}

    def _describe(self, account, line, position):
        is_debit = line.amount < 0
        return {
            "entry_reference": [None, "0", str(position)][self.today.toordinal() % 3],
            "transaction_id": str(uuid.uuid4()),
            "transaction_amount": {"amount": f"{abs(line.amount):.2f}", "currency": account.currency},
            "credit_debit_indicator": "DBIT" if is_debit else "CRDT",
            "status": "PDNG" if line.is_pending else "BOOK",
            "booking_date": line.date.isoformat(),
            "creditor" if is_debit else "debtor": {"name": line.payee} if line.payee else None,
            "remittance_information": [],
        }


class EcbServer(LocalServer):
    """Each weekday of the last 800 days has the same `RATES`."""

    RATES = (("USD", "1.25"), ("JPY", "160"), ("GBP", "0.8"))

    def respond(self, request):
        days = [day for day in map(days_ago, range(800)) if day.weekday() < 5]
        if request.path == "/eurofxref-hist.zip":
            rows = [("Date", *(code for code, _ in self.RATES), "CYP")]
            rows += [(day.isoformat(), *(rate for _, rate in self.RATES), "N/A") for day in days]
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w") as file:
                file.writestr("eurofxref-hist.csv", "".join(",".join(row) + ",\n" for row in rows))
            return 200, archive.getvalue()
        rates = "".join(f"<Cube currency='{code}' rate='{rate}'/>" for code, rate in self.RATES)
        cubes = "".join(f'<Cube time="{day}">{rates}</Cube>' for day in days if day > days_ago(90))
        return 200, (
            '<?xml version="1.0" encoding="UTF-8"?><gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01"'
            f' xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref"><Cube>{cubes}</Cube></gesmes:Envelope>'
        )
