//! The characters beyond ASCII that pdfLaTeX can set without a package.

use grundy_base::words::is_unprintable;

#[rustfmt::skip]
const MATH_COMMANDS: [(char, &str); 114] = [
    ('α', r"\alpha"), ('β', r"\beta"), ('γ', r"\gamma"), ('δ', r"\delta"), ('ε', r"\varepsilon"),
    ('ϵ', r"\epsilon"), ('ζ', r"\zeta"), ('η', r"\eta"), ('θ', r"\theta"), ('ϑ', r"\vartheta"),
    ('ι', r"\iota"), ('κ', r"\kappa"), ('λ', r"\lambda"), ('μ', r"\mu"), ('µ', r"\mu"),
    ('ν', r"\nu"), ('ξ', r"\xi"), ('π', r"\pi"), ('ϖ', r"\varpi"), ('ρ', r"\rho"),
    ('ϱ', r"\varrho"), ('σ', r"\sigma"), ('ς', r"\varsigma"), ('τ', r"\tau"), ('υ', r"\upsilon"),
    ('φ', r"\varphi"), ('ϕ', r"\phi"), ('χ', r"\chi"), ('ψ', r"\psi"), ('ω', r"\omega"),
    ('Γ', r"\Gamma"), ('Δ', r"\Delta"), ('Θ', r"\Theta"), ('Λ', r"\Lambda"), ('Ξ', r"\Xi"),
    ('Π', r"\Pi"), ('Σ', r"\Sigma"), ('Υ', r"\Upsilon"), ('Φ', r"\Phi"), ('Ψ', r"\Psi"),
    ('Ω', r"\Omega"), ('∅', r"\emptyset"), ('∞', r"\infty"), ('→', r"\rightarrow"),
    ('←', r"\leftarrow"), ('↑', r"\uparrow"), ('↓', r"\downarrow"), ('↔', r"\leftrightarrow"),
    ('⇒', r"\Rightarrow"), ('⇑', r"\Uparrow"), ('⇓', r"\Downarrow"), ('⊕', r"\oplus"),
    ('⊗', r"\otimes"), ('×', r"\times"), ('·', r"\cdot"), ('±', r"\pm"), ('≤', r"\leq"),
    ('≥', r"\geq"), ('≠', r"\neq"), ('≡', r"\equiv"), ('∈', r"\in"), ('∪', r"\cup"), ('∩', r"\cap"),
    ('∧', r"\wedge"), ('∨', r"\vee"), ('¬', r"\neg"), ('∗', r"\ast"), ('★', r"\star"),
    ('○', r"\circ"), ('●', r"\bullet"), ('♠', r"\spadesuit"), ('♣', r"\clubsuit"),
    ('♡', r"\heartsuit"), ('♢', r"\diamondsuit"), ('ℓ', r"\ell"), ('ℵ', r"\aleph"),
    ('⟨', r"\langle"), ('⟩', r"\rangle"), ('−', "-"), ('′', "{}'"), ('ο', "o"),
    ('Α', r"\mathrm{A}"), ('Β', r"\mathrm{B}"), ('Ε', r"\mathrm{E}"), ('Ζ', r"\mathrm{Z}"),
    ('Η', r"\mathrm{H}"), ('Ι', r"\mathrm{I}"), ('Κ', r"\mathrm{K}"), ('Μ', r"\mathrm{M}"),
    ('Ν', r"\mathrm{N}"), ('Ο', r"\mathrm{O}"), ('Ρ', r"\mathrm{P}"), ('Τ', r"\mathrm{T}"),
    ('Χ', r"\mathrm{X}"), ('₀', "{}_0"), ('₁', "{}_1"), ('₂', "{}_2"), ('₃', "{}_3"), ('₄', "{}_4"),
    ('₅', "{}_5"), ('₆', "{}_6"), ('₇', "{}_7"), ('₈', "{}_8"), ('₉', "{}_9"), ('⁰', "{}^0"),
    ('¹', "{}^1"), ('²', "{}^2"), ('³', "{}^3"), ('⁴', "{}^4"), ('⁵', "{}^5"), ('⁶', "{}^6"),
    ('⁷', "{}^7"), ('⁸', "{}^8"), ('⁹', "{}^9"),
];

/// Latin letters that the default font encoding lacks.
const MISSING_LETTERS: &str = "ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

/// The typewriter font of that encoding has a brace, an underscore and a visible space in place of the marks of these letters.
pub const LETTERS_OF_ROMAN_FONT: &str = "ŁłŐőŰűĊċĖėĠġİŻż";

/// How math mode writes a Greek letter or a symbol.
pub fn math_command(character: char) -> Option<&'static str> {
    if character.is_ascii() {
        return None;
    }
    MATH_COMMANDS.iter().find(|(symbol, _)| *symbol == character).map(|(_, command)| *command)
}

/// Whether a character compiles once [`escape`](super::latex::escape) has written it.
pub fn is_in_plain_latex(character: char) -> bool {
    let is_latin = matches!(character, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ſ');
    character.is_ascii()
        || is_unprintable(character)
        || is_latin && !MISSING_LETTERS.contains(character)
        || math_command(character).is_some()
}
