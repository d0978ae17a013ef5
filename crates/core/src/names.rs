//! Comparing names as people misremember them.

/// The name in lower case without separators: `maxHealth` and `max_health` fold alike.
pub fn fold(name: &str) -> String {
    let kept = name.chars().filter(|c| !matches!(c, '_' | '-' | ' '));
    if !name.is_ascii() {
        return kept.flat_map(char::to_lowercase).collect();
    }
    let mut folded = String::with_capacity(name.len());
    kept.for_each(|c| folded.push(c.to_ascii_lowercase()));
    folded
}

/// The known name that `name` was most likely meant to be.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(name);
    let length = typed.chars().count();
    let allowed = (length / 3).max(1).min(length.saturating_sub(1));
    let score = |candidate: &str| {
        let candidate = fold(candidate);
        let distance = (candidate.chars().count().abs_diff(length) <= allowed)
            .then(|| strsim::osa_distance(&typed, &candidate))
            .filter(|distance| *distance <= allowed);
        // `Health` for `HealthComponent` is many edits away, yet a common slip.
        let (short, long) =
            if typed.len() < candidate.len() { (&typed, &candidate) } else { (&candidate, &typed) };
        let part = short.len() >= 3 && (long.starts_with(&**short) || long.ends_with(&**short));
        distance.or(part.then(|| allowed + 1 + long.len() - short.len()))
    };
    let scored = known.into_iter().filter_map(|candidate| Some((score(candidate)?, candidate)));
    scored.min_by_key(|(score, _)| *score).map(|(_, candidate)| candidate)
}

/// "did you mean …?", or else the choices if they are few.
pub fn hint(name: &str, known: &[&str]) -> Option<String> {
    match closest(name, known.iter().copied()) {
        Some(best) => Some(format!("did you mean `{best}`?")),
        None => choices(known),
    }
}

/// `max_health` as `Max Health`: the display name of a field that declares none.
pub fn title_case(name: &str) -> String {
    let capitalise = |word: &str| {
        let mut chars = word.chars();
        chars.next().map(|first| first.to_uppercase().chain(chars).collect::<String>())
    };
    name.split('_').filter_map(capitalise).collect::<Vec<_>>().join(" ")
}

/// A list of the known names, if they are few.
pub fn choices(known: &[&str]) -> Option<String> {
    (1..=16).contains(&known.len()).then(|| format!("the choices are `{}`", known.join("`, `")))
}
