//! `muster convert`.

use crate::{
    Failure, Outcome,
    args::{Convert, SceneFormat},
    assets::Assets,
    output::{self, count},
};
use indicatif::{ProgressBar, ProgressStyle};
use muster::__private::Code;
use muster::{
    __private::convertible_files, Diagnostic, Diagnostics, Format, Scene, SparkArchetype,
};
use std::{collections::HashMap, path::Path};

fn is_spark_archetype(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("archetype"))
}

pub fn run(args: &Convert, assets: &Assets) -> Outcome {
    let usage = |message: &str| Err(Failure::Usage(message.into()));
    if !args.settings.is_empty() && !is_spark_archetype(&args.input) {
        return usage("--set is for converting one .archetype file");
    }
    match (args.input.is_dir(), args.to, Format::of_path(&args.output)) {
        (true, ..) => folder(args, assets),
        (_, Some(_), _) => {
            usage("--to is for a folder; one file gets the format of OUT's extension")
        }
        (_, _, None) => usage("OUT must end in .ron, .json, .toml or .bin"),
        _ => Ok(file(&args.input, &args.output, args, assets)
            .map(|warnings| output::diagnostics(&warnings))?),
    }
}

/// Converts one file, and returns its warnings.
fn file(
    input: &Path,
    output: &Path,
    args: &Convert,
    assets: &Assets,
) -> Result<Diagnostics, Diagnostics> {
    if !is_spark_archetype(input) {
        let (scene, warnings) = Scene::read(input, &assets.schema, args.strict)?;
        return scene.write(output).map(|()| warnings);
    }
    let (mut archetype, warnings) = SparkArchetype::read(input, &assets.schema)?;
    let settings = args.settings.iter().filter_map(|setting| setting.split_once('='));
    let found = settings.flat_map(|(target, value)| {
        archetype.set_with_warnings(target, value).unwrap_or_else(|errors| errors)
    });
    let ((), warnings) = Diagnostics::from_iter(found.chain(warnings)).unless_errors(())?;
    match Format::of_path(output) {
        Some(Format::Ron) => archetype.write(output)?,
        // An archetype is only ever RON, so another format gets the scene that it spawns.
        _ => Scene::of_archetype(&*archetype.resolve()?, 1).write(output)?,
    }
    Ok(warnings)
}

/// Converts every file that can be, and reports the rest.
fn folder(args: &Convert, assets: &Assets) -> Outcome {
    let format = match args.to {
        None | Some(SceneFormat::Ron) => Format::Ron,
        Some(SceneFormat::Json) => Format::Json,
        Some(SceneFormat::Toml) => Format::Toml,
        Some(SceneFormat::Bin) => Format::Binary,
    };
    let inputs = convertible_files(&args.input)?;
    if inputs.is_empty() {
        return Err(Diagnostic::of_file(
            Code::Usage,
            &args.input,
            "this folder has no scene and no .archetype file",
        )
        .into());
    }
    let target = |input: &Path| {
        let extension = if is_spark_archetype(input) { Format::Ron } else { format }.extension();
        args.output.join(input.strip_prefix(&args.input).unwrap_or(input)).with_extension(extension)
    };
    let plan: Vec<_> = inputs.iter().map(|input| (input, target(input))).collect();
    let mut claims = HashMap::<&Path, usize>::new();
    plan.iter().for_each(|(_, output)| *claims.entry(output).or_default() += 1);

    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let (progress, mut failed) = (ProgressBar::new(plan.len() as u64).with_style(style), 0);
    for (number, (input, output)) in (1..).zip(&plan) {
        progress.set_message(input.display().to_string().escape_debug().to_string());
        if progress.is_hidden() {
            output::status(&format!(
                "[{number}/{}] {} -> {}",
                plan.len(),
                input.display(),
                output.display()
            ));
        }
        let clash = || {
            Diagnostic::of_file(
                Code::Duplicate,
                input,
                format!("another file would become {} too", output.display()),
            )
            .with_help("rename one of them, or convert them one at a time")
        };
        let converted = if claims[&**output] > 1 {
            Err(clash().into())
        } else {
            file(input, output, args, assets)
        };
        let found = converted.inspect_err(|_| failed += 1).unwrap_or_else(|errors| errors);
        progress.suspend(|| output::diagnostics(&found));
        progress.inc(1);
    }
    progress.finish_and_clear();
    output::status(&format!("converted {} of {}", plan.len() - failed, count(plan.len(), "file")));
    if failed > 0 { Err(Failure::Reported) } else { Ok(()) }
}
