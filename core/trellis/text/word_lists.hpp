#pragma once

#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

// The words that tokens and sentences depend on: English, and a few from its neighbours.
namespace trellis::scanning {

/// ASCII words, matched in any letter case. A bit filter turns nearly every other word away at
/// once, so the list itself can stay as it was written.
class WordList {
 public:
  /// `words` are in lower case, and each is followed by one space.
  consteval explicit WordList(std::string_view words) : words_(words) {
    while (!words.empty()) {
      const std::size_t bit = filter_bit(take_word(words));
      filter_[bit / 64] |= std::uint64_t{1} << (bit % 64);
    }
  }

  bool contains(std::string_view word) const {
    if (word.empty()) return false;
    const std::size_t bit = filter_bit(word);
    return (filter_[bit / 64] >> (bit % 64) & 1) != 0 && search(word);
  }

 private:
  static constexpr int filter_bits = 12;

  static constexpr std::string_view take_word(std::string_view& words) {
    std::size_t length = 0;
    while (words[length] != ' ') ++length;
    const std::string_view word = words.substr(0, length);
    words.remove_prefix(length + 1);
    return word;
  }

  static constexpr std::size_t filter_bit(std::string_view word) {
    const auto letter = [word](std::size_t index) { return std::uint32_t{31} & word[index]; };
    const auto size = static_cast<std::uint32_t>(word.size());
    const std::uint32_t key =
        size << 15 | letter(0) << 10 | letter(size / 2) << 5 | letter(size - 1);
    return key * 0x9e3779b1 >> (32 - filter_bits);
  }

  bool search(std::string_view word) const {
    for (std::string_view rest = words_; !rest.empty();) {
      if (std::ranges::equal(take_word(rest), word, {}, {}, unicode::ascii_lower)) return true;
    }
    return false;
  }

  std::string_view words_;
  std::array<std::uint64_t, (1 << filter_bits) / 64> filter_{};
};

/// Abbreviations that lead up to something, and so do not end a sentence.
inline constexpr WordList leading_abbreviations(
    "mr mrs messrs dr drs prof rev gen gov sen rep reps lt col sgt capt cmdr adm maj cpl pvt supt "
    "hon pres mt vs cf viz approx attn esp eg ie e.g i.e a.k.a p.s "
    "mme mlle sra srta dra dott bzw ggf vgl evtl inkl z.b ");

/// Abbreviations that may be a sentence's last word.
inline constexpr WordList abbreviations(
    "etc inc corp co cos ltd plc bros jr sr esq st ft ave blvd rd dept univ assn intl govt ms ph "
    "feb apr aug sep sept oct nov dec tue tues thu thur thurs fri "
    "ariz calif colo conn fla ga kan ky md mich minn mont neb nev okla tenn va vt wis wyo "
    "tbsp tsp usw ");

/// Abbreviations that are words too, and count only where the sentence clearly goes on.
inline constexpr WordList doubtful_abbreviations(
    "no nos nr fig figs vol vols pp ch sec art para eq ext tel est ca et al ed eds "
    "jan mar jun jul mon wed sat sun ala ark del ill ind la mass miss mo ore pa wash "
    "oz lb lbs yr yrs hr hrs min mins rs rp tk ksh ");

/// Words that are capitalised only at the start of a sentence.
inline constexpr WordList sentence_openers(
    "the a an this that these those there here he she it we they you his her its our their my your "
    "but and or so yet however also then now if when while although though because since after "
    "before as in on at for with by from to what who why how where which is are was were do does "
    "did can could would should have has some many most all not no yes please thanks thank let "
    "meanwhile ");

/// Verbs by which a sentence goes on after a quoted question: "Why?" Ana asked.
inline constexpr WordList speech_verbs("said says asked asks cried shouted replied whispered ");

/// Words on which a line stops only because it is full.
inline constexpr WordList dangling_words(
    "the a an of and or but to in at by for from with into than whose its their our my your ");

/// Prefixes that Universal Dependencies leaves on their words.
inline constexpr WordList bound_prefixes(
    "e non mid pre anti re post co pro multi ex sub semi neo over counter cross un vice inter "
    "intra micro macro mini mis bi tri ultra pseudo socio psycho quasi ");

/// Units that Universal Dependencies parts from their numbers.
inline constexpr WordList loose_units("am pm a.m p.m m k b bn mm cm ft kg lb ");

/// Two words written as one.
inline constexpr WordList fused_words(
    "cannot gonna wanna gotta dont doesnt didnt cant wont isnt arent wasnt werent aint havent "
    "hasnt couldnt wouldnt shouldnt im ive youre theyre thats whats theres ");

inline constexpr WordList clitics("s m d ll re ve ");

/// French and Italian words that lose their vowel: l'eau.
inline constexpr WordList elided_words(
    "l d j n s c m t qu jusqu lorsqu puisqu un dell all dall nell sull ");

/// What follows the last dot of a domain or a file name.
inline constexpr WordList name_endings(
    "com org net edu gov mil info io ai co uk de fr ca au cn ru eu nl tv ly "
    "doc docx xls xlsx ppt pdf txt csv htm html php asp jpg jpeg png gif zip exe js py ");

}  // namespace trellis::scanning
