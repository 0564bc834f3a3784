import {
  digits,
  either,
  exact,
  glued,
  like,
  maybe,
  optional,
  patternsOf,
  shape,
  times,
  word,
} from "./pieces.js";

const email = patternsOf("EMAIL");
const url = patternsOf("URL");
const phone = patternsOf("PHONE");

const mixed = { IS_ALPHA: false, IS_PUNCT: false, LIKE_NUM: false };
// The tokenizer cuts an address at whatever is rare in one, and these join it up again.
const piece = glued(like(/\w.*|[-./_?=&#%~+:@]/, {}));
const rest = either([times(piece, "{0,30}"), like(/\w.*|\//, {})]);
const start = glued({
  IS_PUNCT: false,
  IS_BRACKET: false,
  IS_CURRENCY: false,
  TEXT: { NOT_IN: ["=", "+", "|", "~"] },
});
/** What follows the first token of a name, up to and with a mark. */
const joint = either([glued(exact("- . _")), times(glued(like(/\w[\w.'’]*|[._-]/, {})), "{0,4}")]);
const domain = either([
  times(glued(like(/\w[\w.]*|[.-]/, {})), "{0,6}"),
  either([glued(exact(".")), { IS_ALPHA: true }], [like(/\w[\w.-]*\.\w+/, mixed)]),
]);

export const emails = [
  ...email([optional(start, joint), { LIKE_EMAIL: true }]),
  ...email([like(/mailto:.+@.+/, mixed)]),
  ...email([
    either(
      [glued(like(/[\w.+-]+@[\w.-]+/, mixed))],
      [start, optional(joint), glued(like(/@\w*/, { IS_ALPHA: false }))],
    ),
    domain,
  ]),
];

const commonEndings = `com org net edu gov mil int info biz io ai co app dev xyz tech online site shop
  store blog news cloud eu uk de fr ca au nz cn ru nl tv ly jp kr br za ng ke ch se dk fi es pt ie mx ar
  sg hk tw pl cz gg fm`;
/** These are words too, and could start a sentence whose space was left out. */
const wordEndings = "in it is be me us to at no so id my";
const endings = `${commonEndings} ${wordEndings}`.trim().replace(/\s+/g, "|");
const host = like(new RegExp(`[\\w-][\\w.-]*\\.(${endings})(:\\d+)?(/.*)?`, "i"), mixed);
const name = [start, optional(joint)];
const path = [glued(exact("/ : ?")), rest];

export const urls = [
  ...url([like(/((https?|ftp|file):\/\/|www\.).+/i, mixed)]),
  ...url([host], { not_followed_by: glued(exact("@")), not_preceded_by: glued(exact("@")) }),
  ...url([...name, glued(exact("- .")), host]),
  ...url([glued(host), ...path]),
  ...url([glued(shape("x.")), glued(exact("me co")), ...path]),
  ...url([...name, glued(exact(".")), exact(commonEndings), optional(...path)]),
  ...url([...name, glued(exact(".")), glued(exact(wordEndings)), glued(exact("/")), rest]),
  ...url([...name, glued(exact(".")), exact(wordEndings)], {
    preceded_by: word("at on to visit see from"),
    not_followed_by: { IS_ALPHA: true, LOWER: { NOT_IN: ["for", "and", "or", "to"] } },
  }),
  ...url([
    glued(word("localhost")),
    glued(exact(":")),
    digits(2, 5),
    optional(glued(exact("/")), rest),
  ]),
];

const figures = { IS_ALPHA: false, IS_PUNCT: false, IS_LOWER: false, IS_UPPER: false };
/** Digits, as the tokenizer leaves them together. */
const group = like(/\d+([./-]\d+){0,6}/, figures);
const lastGroup = like(/\d\d+([./-]\d\d+){0,6}/, figures);
const longGroup = like(/\d[\d./-]{4,16}\d/, figures);
const inner = like(/\d+([./-]\d+){0,6}|[-–()]/, { IS_ALPHA: false });
const dialled = like(/\d{2,5}(-\d+)?|[-–]/, { IS_ALPHA: false });
const hyphen = maybe(exact("- –"));
const extension = either(
  [],
  [maybe(exact(",")), word("ext ext. x extension"), digits(1, 5)],
  [shape("xdd xddd xdddd")],
);
const trunk = like(/0\d{1,4}/, { IS_DIGIT: true });
const cue =
  word(`call calls called ring dial text phone telephone tel tel. ph ph. mobile mob cell fax
  whatsapp hotline helpline landline contact reach`);
const afterCue = either(
  [digits(7, 12)],
  [digits(3, 5), hyphen, digits(4, 8)],
  [digits(2, 4), hyphen, digits(2, 4), times(dialled, "{0,3}"), digits(2, 4)],
);

export const phones = [
  ...phone([
    glued(exact("+")),
    either(
      [group, times(inner, "{1,9}"), lastGroup],
      [maybe(digits(1, 3)), hyphen, like(/\d[\d./-]{5,18}\d/, { ...figures, LENGTH: { ">=": 8 } })],
      [digits(1, 3), digits(6, 12)],
    ),
    extension,
  ]),
  ...phone([
    maybe(exact("1")),
    glued(exact("(")),
    either([like(/\d{2,3}|0\d{3,4}/, { IS_DIGIT: true })], [glued(exact("+")), digits(1, 3)]),
    exact(")"),
    hyphen,
    either([longGroup], [digits(2, 5), times(dialled, "{0,4}"), digits(3, 6)]),
  ]),
  ...phone([glued(exact("(")), digits(3, 3), exact(")"), shape("ddd-dddd"), extension]),
  ...phone(
    [
      like(
        /(1[.-])?[2-9]\d\d[./-]\d{3}[.-]\d{4}|0\d(\.\d\d){4}|0[1-9]\d{8,9}|0\d{2,4}[/-]\d{5,8}|0\d{1,4}([.-]\d{3,4}){2}|[2-9]\d\d-\d\d(?!00)\d\d|555-\d{4}/,
        { ...figures, LENGTH: { ">=": 8 } },
      ),
      extension,
    ],
    {
      not_preceded_by: either([
        word("order invoice account ref reference id isbn tracking serial part policy # pages pp."),
        optional(word("number no no."), optional(word("is :"))),
      ]),
    },
  ),
  ...phone([
    maybe(exact("1")),
    like(/[2-9]\d\d/, shape("ddd")),
    either([digits(3, 3), digits(4, 4)], [shape("ddd-dddd")]),
  ]),
  ...phone(
    [
      trunk,
      maybe(exact("- – /")),
      either(
        [digits(3, 5), hyphen, digits(3, 5)],
        [longGroup],
        [digits(2, 4), digits(2, 4), times(digits(2, 4), "{1,3}")],
        [digits(2, 4), glued(exact("-")), lastGroup, glued(exact("-")), lastGroup],
      ),
    ],
    { not_preceded_by: { IS_DIGIT: true } },
  ),
  ...phone([like(/0\d\d-\d{4}/, shape("ddd-dddd")), glued(exact("-")), digits(3, 4)]),
  ...phone([
    exact("1300 1800"),
    hyphen,
    either([digits(3, 3), hyphen, digits(3, 4)], [shape("ddd-dddd")]),
  ]),
  ...phone([like(/[6-9]\d{4}/, { IS_DIGIT: true }), hyphen, digits(5, 5)]),
  ...phone([
    exact("1"),
    glued(exact("-")),
    exact("800 888 877 866"),
    glued(exact("-")),
    { IS_UPPER: true },
    optional(glued(exact("-")), { IS_UPPER: true }),
  ]),
  ...phone([exact("911 999 112 111 000 101 988")], {
    preceded_by: word("call called dial dialled dialed ring rang phone"),
  }),
  ...phone([afterCue], {
    preceded_by: either(
      [cue],
      [cue, {}],
      [cue, {}, {}],
      [cue, {}, {}, {}],
      [word("my her his our their your"), word("number"), word("is 's ’s :")],
    ),
  }),
];
