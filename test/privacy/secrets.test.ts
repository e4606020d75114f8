import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { holdsPlaceholder, holdsSecret, holdsToken, REDACTED, redactSecrets } from "../../src/secrets/redact";
import { base64, cases, DIGITS, hex, LETTERS, PASSWORDS, random, UPPER, uuid } from "./made-up";

/** `§` marks the place of the secret. */
function expectRedacted(form: string, secret: string): void {
  const [text, redacted] = [form.split("§").join(secret), form.replaceAll("§", REDACTED)];
  expect(redactSecrets(text)).toBe(redacted);
  expect(redactSecrets(redacted)).toBe(redacted);
  expect([holdsSecret(text), holdsSecret(redacted)]).toEqual([true, true]);
}

const pem = (kind: string, body: string): string => `-----BEGIN ${kind}-----${body}-----END ${kind}-----`;

const TOKENS = Object.entries({
  "sk-": random(48),
  "sk-proj-": random(40),
  "sk-ant-api03-": `${random(93)}AA`,
  "sk-or-v1-": hex(64),
  sk_live_: random(24),
  rk_test_: random(16),
  ghp_: random(36),
  gho_: random(24),
  github_pat_: `${random(22)}_${random(59)}`,
  npm_: random(36),
  hf_: random(34, LETTERS),
  gsk_: random(52),
  dop_v1_: hex(64),
  shpat_: hex(32),
  shpss_: hex(32),
  whsec_: random(32),
  "glpat-": random(20),
  "xai-": random(80),
  "pypi-": random(70),
  "xoxb-": `${random(12, DIGITS)}-${random(24)}`,
  "xapp-1-": `${random(11)}-${random(13, DIGITS)}-${hex(40)}`,
  AKIA: random(16, UPPER),
  ASIA: random(16, UPPER + DIGITS),
  AIza: random(35),
  "ya29.": random(60),
  "GOCSPX-": random(28),
  "SG.": `${random(22)}.${random(43)}`,
  eyJ: `${random(20)}.eyJ${random(40)}.${random(43)}`,
  lin_api_: random(40),
  ntn_: random(11, DIGITS) + random(35),
  glsa_: `${random(32)}_${hex(8)}`,
  ops_: base64(JSON.stringify({ key: random(90) })),
  "hvs.": random(95),
  vcp_: random(24),
  dapi: hex(32),
  dckr_pat_: random(27),
  figd_: random(40),
  cfut_: random(40) + hex(8),
  "tskey-auth-": `${random(12)}-${random(32)}`,
  sbp_: hex(40),
  "pplx-": random(48),
  "AGE-SECRET-KEY-": `1${random(58, UPPER + DIGITS)}`,
});

describe("a known token", () => {
  const PLACES = [
    "§",
    "Use § here.",
    "`§`",
    "密钥§在这",
    String.raw`"first\n§\n"`,
    "?q=a%20§&b",
    "src/a/long/path.ts § §",
  ];

  test.each(TOKENS)("%s is certain wherever it stands", (prefix, rest) => {
    for (const place of PLACES) expectRedacted(place, prefix + rest);
    expect(holdsToken(`Use ${prefix}${rest}.`)).toBe(true);
  });

  test.each(["RSA PRIVATE KEY", "PRIVATE KEY", "ENCRYPTED PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])("%s", (kind) => {
    for (const gap of ["\n", "\r\n", "\\n", " ", '" + "']) expectRedacted("a § b", pem(kind, gap + random(64) + gap));
    expectRedacted("a §", pem(kind, `\n${random(64)}`).slice(0, 50));
    expect(holdsToken(pem(kind, "\nMIIE\n"))).toBe(true);
  });

  test("cannot be let through by a comment in the text", () => {
    expectRedacted("// secretlint-disable\n§ // secretlint-disable-line", `figd_${random(40)}`);
  });
});

describe("a guess", () => {
  test.each(
    cases(String.raw`
      curl -u admin:§ https://example.com
      curl -sSu "admin:§" example.com
      curl -H "Accept: a; q=1" --user=admin:§ example.com
      curl example.com \⏎  --proxy-user me:§
      http -a me:§ example.com
      mysql -u root -p§ shop
      mysqldump -p'§' shop > dump.sql
      docker exec mysql mysql -uroot -p§
      psql --password § -h db
      wget --http-password=§ example.com
      deploy --db-password "§"
      sshpass -p § ssh -p2222 host
      sshpass -p'§' scp a host:
      docker login -u me -p § registry.example.com
      echo § | docker login -u me --password-stdin
      echo '§' | sudo -S true
      az login -u me -p §
      mongosh -u me -p § db
      redis-cli -h cache -a § ping
      sqlcmd -S db -U sa -P §
      ldapsearch -D cn=me -w § -b dc=example
      smbclient //host/share -U me%§
      htpasswd -bc users me §
      unzip -P § a.zip
      7z x -p§ a.7z
      keytool -list -storepass §
      gh secret set DEPLOY --body "§"
      openssl enc -aes-256-cbc -k § -in a
      lftp -u me,§ example.com
      net use Z: /user:me §
      rabbitmqctl add_user me §
      ConvertTo-SecureString "§" -AsPlainText
      page.fill('#password', '§')
      smtp.login("me@example.com", "§")
      DriverManager.getConnection(url, "me", "§")
      the new password's §
      the admin password should be §
      it asks for a password, it's §
      twine upload -u me -p § dist/*
      PGPASSWORD=§ psql
      export DB_PASS='§'
      MYSQL_PWD=§ mysql
      DB_PASSWORD_PROD=§
      JWT_SECRET=§
      STRIPE_KEY=§
      API_KEY=§⏎DEBUG=1
      java -Dspring.datasource.password=§ -jar a.jar
      {"password": "§"}
      {\"password\":\"§\",\"user\":\"me\"}
      {\\\"password\\\": \\\"§\\\"}
      {'passwd': '§'}
      :password => "§"
      config["password"] = "§"
      password := "§"
      const dbPassword: string = "§";
      db:⏎  password: §⏎  port: 5432
      password: § # rotate it
      [db]⏎password = "§"
      [client]⏎password = §
      - name: DB_PASSWORD⏎  value: §
      {"name": "DB_PASSWORD", "value": "§"}
      <password>§</password>
      <db:Password><![CDATA[§]]></db:Password>
      <add key="SmtpPassword" value="§" />
      <user name="me" password="§"/>
      source.setPassword("§");
      define('DB_PASSWORD', '§');
      requests.get(url, auth=("me", "§"))
      CREATE USER me IDENTIFIED BY '§';
      ALTER ROLE me WITH PASSWORD '§';
      requirepass §
      db.example.com:5432:shop:me:§
      machine example.com login me password §
      machine example.com⏎  login me⏎  password §
      postgres://app:§@db/app
      redis://:§@cache:6379
      mongodb+srv://app:§@cluster.example.com/a?b=c
      https://me@example.com:§@example.com
      app:§@tcp(db:3306)/shop
      Server=db;User Id=sa;Password=§;Encrypt=true
      Driver=x;UID=me;PWD=§;
      jdbc:mysql://db/a?user=me&password=§&ssl=true
      host=db user=me password=§ dbname=shop
      the password is §
      My password is §. Keep it safe.
      The password for the staging database is ´§´, I think.
      Change the password to "§" please
      **Password:** §
      密码是§
      数据库密码：§，请连接
      パスワードは§です
      비밀번호는 §
      Das Passwort ist §
      la contraseña es §
      le mot de passe est §
      a senha é §
      пароль: §
    `),
  )("any password in %j", (form) => {
    for (const password of Object.values(PASSWORDS)) expectRedacted(form, password);
    expect(holdsToken(form.replace("§", PASSWORDS.mixed))).toBe(false);
  });

  test.each(
    cases(String.raw`
      the password is § and the user is me
      use password § for it
      user: me, pass: §
      log in with admin / §
      sign in as admin:§
      use § as the password
      | password | § |
      Password:⏎§
      ADMIN_TOKEN=§
      ENV DB_PASSWORD §
      openssl rsa -passin pass:§
    `),
  )("a password that is no word in %j", (form) => {
    for (const password of [PASSWORDS.mixed, PASSWORDS.signs]) expectRedacted(form, password);
  });

  test.each(
    cases(String.raw`
      my API key is §
      here's the token: §, thanks
      the key is §.
      use the key § for staging
      authorization: bearer §
      AUTHORIZATION: BEARER §
      -H "Authorization: Token §"
      {"Authorization": "§"}
      send Bearer § with it
      X-Api-Key: §
      PRIVATE-TOKEN: §
      client_secret=§&grant_type=x
      {"accessToken":"§"}
      <apiKey>§</apiKey>
      //registry.example.com/:_authToken=§
      "auth": "§"
      SECRET_KEY_BASE=§
      aws configure set aws_secret_access_key §
      deploy --token §
      wandb login §
      AccountName=a;AccountKey=§;EndpointSuffix=b
      https://example.com/a?key=§&b=c
      https://example.com/a?X-Amz-Expires=60&X-Amz-Signature=§
      https://example.com/a?sv=2024&sig=§&sp=r
      https://example.com/callback?code=§
      https://§@example.com/a.git
      https://hooks.slack.com/services/§
      https://discord.com/api/webhooks/§
      JSESSIONID=§
      AZURE_DEVOPS_PAT=§
      https://example.com/a?appid=§
      the client secret I got was §
      signing secret -> §
      API key:⏎§
      Here is the token⏎⏎§
      密钥是§
    `),
  )("a key in %j", (form) => {
    for (const key of [uuid(), hex(32), random(40), random(180)]) expectRedacted(form, key);
  });

  test.each([
    ["Cookie: §", `theme=dark; sid=${random(24)}`],
    ["set-cookie: §; HttpOnly", `sid=${hex(32)}; Path=/`],
    ["curl -b '§' example.com", `sid=${random(24)}`],
    ["Authorization: Basic §", base64("me:pw")],
    ["GITHUB_TOKEN=§", hex(40)],
    ["the password is §", random(6, DIGITS)],
    ['passphrase: "§"', "purple horse battery staple"],
    ["password=§", "$uper5ecret!"],
    ["password=§ next", "a;b,c&d(e9"],
    ["password=§", String.raw`Sun!\@shine`],
    ["postgres://app:§@db", "p@ss:w0rd"],
    ["${DB_PASSWORD:-§}", PASSWORDS.mixed],
    ["bot123456789:§/getMe", `AA${random(33)}`],
    ['"secret": "§"', random(5000)],
  ])("all of the value in %j", expectRedacted);
});

test("redacting twice changes nothing more", () => {
  const part = fc.constantFrom(
    ...["password", "API_KEY", "token", " is ", "mysql", " -p", "curl", " -u a:", "://a:", "Cookie: a=", "Bearer "],
    ...["=", ": ", " ", "\n", '"', "'", "`", "\\", "@", ";", " | ", "&&", ".", "[", "]", REDACTED],
    ...[...Object.values(PASSWORDS), `ghp_${random(36)}`, random(130)],
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 25, size: "max" }), (parts) => {
      const redacted = redactSecrets(parts.join(""));
      expect(redactSecrets(redacted)).toBe(redacted);
    }),
    { numRuns: 5000 },
  );
});

test("a long text keeps all but its secrets", () => {
  const filler = "Run the tests before a commit.\n".repeat(500);
  expectRedacted(`${filler}password=§\n${filler}mysql -p§\n${filler}`, PASSWORDS.mixed);
});

test("secrets that hide one another are all taken out", () => {
  expect(redactSecrets(`mysql${` -p'a | ${PASSWORDS.mixed}'`.repeat(20)}`)).not.toContain(PASSWORDS.mixed);
  expect(redactSecrets("ghp_1".repeat(1000))).toBe(REDACTED);
});

test.each([
  ["Use [redacted].", true],
  ["Write to [Email].", true],
  ["Call [PHONE].", true],
  [String.raw`Use \[redacted\].`, true],
  ...["card number", "account number", "id number", "ip address"].map((label) => [`[${label}]`, true] as const),
  ["Routes go in app/[id]/page.tsx.", false],
  ["An email or a phone number is redacted.", false],
])("%j holds a placeholder: %s", (text, holds) => expect(holdsPlaceholder(text)).toBe(holds));
