import {
  dash,
  digits,
  either,
  exact,
  figure,
  glued,
  like,
  maybe,
  optional,
  patternsOf,
  shape,
  spelt,
  times,
  word,
} from "./pieces.js";

const money = patternsOf("MONEY");
const percent = patternsOf("PERCENT");

const codes = `USD EUR GBP JPY CNY RMB INR AUD CAD NZD CHF SEK NOK DKK PLN CZK HUF RON RUB UAH TRY ILS NIS
  AED SAR QAR KWD EGP NGN KES GHS ZAR TZS UGX ETB MAD PKR BDT LKR NPR SGD HKD TWD KRW THB MYR IDR VND
  BRL MXN ARS CLP COP BTC ETH usd eur gbp inr`;
const signs =
  "Rs Rs. rs RS RM Rp Rp. KSh Ksh Ksh. KSh. Sh Tk Tk. kr kr. Kr Dh Dhs SFr Php zł Kč Ft";
const code = exact(`${codes} ${signs}`);
const currencyCode = exact(codes);
const symbol = { IS_CURRENCY: true };
const scale = times(
  word(
    "hundred thousand million billion trillion lakh lakhs crore crores k m b bn mn mil mln tn cr",
  ),
  "{0,2}",
);
const mixed = { IS_ALPHA: false, IS_PUNCT: false, LIKE_NUM: false };
/** In figures, with its scale attached. */
const compact = like(/\d[\d.,]*(k|m|b|t|l|bn|mn|mm|mil|mln|tn|trn|cr|million|billion)/i, mixed);
const thousands = like(/\d{3}([.,]\d\d?)?/, shape("ddd ddd,dd ddd.dd"));
const sum = either([figure], [compact], [digits(1, 3), times(thousands, "{1,3}")]);

const currencies =
  word(`dollar dollars buck bucks euro euros cent cents pence quid sterling yen yuan
  renminbi rupee rupees paise peso pesos franc francs rand naira cedi cedis shilling shillings dirham
  dirhams riyal riyals dinar dinars shekel shekels lira lire ruble rubles rouble roubles hryvnia zloty
  zlotys forint forints krona kronor krone kroner koruna reais baht ringgit rupiah dong taka birr
  bitcoin bitcoins grand`);
const nation = maybe(
  word(`us u.s. american canadian australian singapore swiss japanese chinese indian
  pakistani mexican british egyptian kenyan nigerian swedish danish norwegian turkish russian`),
);
const amount = either(
  [sum],
  [spelt],
  [optional(word("half")), word("a"), word("hundred thousand million billion")],
);
const small = either([word("and"), figure, word("cents pence")]);
const notMore = { not_followed_by: figure };
const weighing =
  word(`weigh weighs weighed weighing weight lose lost losing gain gained gaining shed
  dropped lift lifted lifts bench`);

export const sums = [
  ...money([
    either([maybe(glued(exact("US AUD CAD NZD USD GH CN JP E"))), symbol], [shape("X$ XX$")]),
    sum,
    scale,
    maybe(currencyCode),
  ]),
  ...money([symbol, figure, scale, word("dollars pounds euros")]),
  ...money([symbol, glued(figure), maybe(glued(word("k m"))), glued(dash), figure, scale]),
  ...money([code, sum, scale]),
  ...money([exact("CHF"), glued(figure), glued(exact("' ’")), figure]),
  ...money([
    exact("Rs Rs. ₹ INR"),
    maybe(exact(".")),
    figure,
    optional(glued(exact("/")), exact("-")),
  ]),
  ...money([
    exact("PHP R N"),
    like(/\d{1,3}(,\d{3}){1,6}(\.\d\d)?|\d+\.\d\d|[1-9]\d+0/, figure),
    scale,
  ]),
  ...money([
    like(
      new RegExp(
        `(${codes.trim().replace(/\s+/g, "|")}|Rs|RM|Rp|KSh|Ksh|Sh|Tk|kr|Dh|PHP)\\d[\\d.,]*(k|m|bn)?|[RNP](\\d+[.,]\\d[\\d.,]*|\\d+[05]0)(m|bn)?|[RN]\\d+(m|bn)`,
      ),
      mixed,
    ),
    scale,
  ]),
  ...money([amount, scale, nation, currencies], {
    not_followed_by: word("slam slams prix finals"),
  }),
  ...money([either([figure], [spelt]), word("dollars euros pounds"), small]),
  ...money([either([figure], [spelt]), exact("-"), word("dollar euro")]),
  ...money([
    figure,
    maybe(exact("-")),
    word("million billion"),
    exact("-"),
    word("dollar euro pound"),
  ]),
  ...money([amount, scale, nation, word("pound pounds"), maybe(word("sterling"))], {
    not_preceded_by: either([
      weighing,
      optional(word("about around over under nearly almost only just of is")),
    ]),
    not_followed_by: word("of heavier lighter overweight"),
  }),
  ...money([
    either([like(/\d{1,3}(,\d{3}){1,6}/, figure)], [figure, word("million billion trillion")]),
    word("won"),
  ]),
  ...money([sum, scale, either([symbol], [code], [shape("X$ XX$")])], notMore),
  ...money([glued(figure), dash, figure, scale, either([symbol], [currencies])], notMore),
  ...money([like(/\d[\d.,]*(usd|eur|gbp|chf|inr|kr|rs|zł|euros?)|[1-9]\d?p|[1-9][059]c/, mixed)]),
  ...money([like(/\d[\d.,]*(USD|EUR|GBP|CHF|INR|AUD|CAD)/, mixed)]),
];

const sign = either(
  [word("% ％ percent pct")],
  [word("per"), word("cent cent.")],
  [word("percentage"), word("point points")],
);
const share = like(/\d\d?(\.\d+)?/, figure);

export const percentages = [
  ...percent([either([figure], [spelt]), maybe(glued(exact("-"))), sign]),
  ...percent([glued(exact("- − + ±")), figure, sign], {
    not_preceded_by: { SPACY: false, IS_LEFT_PUNCT: false },
  }),
  ...percent([share, dash, figure, sign]),
  ...percent([share, word("to"), figure, sign], {
    not_preceded_by: { IS_TITLE: true, IS_SENT_START: false },
  }),
  ...percent([
    either(
      [word("half"), word("a")],
      [word("a"), word("hundred")],
      [spelt, word("and"), word("a"), word("half")],
    ),
    sign,
  ]),
  ...percent([like(/\d[\d.]*(pc|pct)/, mixed)]),
];
