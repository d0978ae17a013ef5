//! [`Code`]: what kind of problem a diagnostic is about.

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A kind of problem. Logic goes by this, never by the words of a message. A name that has been
        /// released keeps its meaning.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Code { $($(#[$doc])* $variant,)* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in text and JSON.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

codes! {
    /// The text is not valid RON, JSON, TOML or CSV.
    Syntax = "syntax",
    /// The file, or the value, is empty.
    EmptyFile = "empty-file",
    /// The file has the marks of an unresolved merge.
    MergeConflict = "merge-conflict",
    /// The bytes are not UTF-8 or UTF-16.
    Encoding = "encoding",
    /// A file or folder cannot be read, written or watched.
    Io = "io",
    /// The file is not of the kind that is needed.
    FileKind = "file-kind",
    /// A binary scene, a pack or a schema file is damaged.
    Damaged = "damaged",
    /// The input is past a limit.
    Limit = "limit",
    /// A spelling that is not the format's own was read as its one meaning.
    Respelled = "respelled",
    /// A name was read in spite of its letter case or separators.
    NameCase = "name-case",
    /// A name is an alias of today's.
    OldName = "old-name",
    /// A component was migrated from an earlier version.
    OldVersion = "old-version",
    /// A component or field was removed from the engine, and is left out.
    Removed = "removed",
    /// The data comes from a newer build.
    NewerVersion = "newer-version",
    /// A migration is missing, fails, or needs a decision.
    Migration = "migration",
    /// A value is not of the type or shape that its place needs.
    WrongType = "wrong-type",
    /// A number is outside its field's range, or its type's.
    OutOfRange = "out-of-range",
    /// A value breaks a `rule` of its type, or its `validate` function refuses it.
    BrokenRule = "broken-rule",
    /// A component that another requires is removed, or cannot be made.
    Required = "required",
    /// A key is not one of the format's.
    UnknownKey = "unknown-key",
    /// No component has the name.
    UnknownComponent = "unknown-component",
    /// No field has the name.
    UnknownField = "unknown-field",
    /// No variant has the name.
    UnknownVariant = "unknown-variant",
    /// No archetype has the name.
    UnknownArchetype = "unknown-archetype",
    /// No record of the kind has the name.
    UnknownRecord = "unknown-record",
    /// An abstract archetype or record is used as only a whole one can be.
    Abstract = "abstract",
    /// A new child looks like the override of one that was renamed or moved.
    TwinChild = "twin-child",
    /// Two mods set the same thing.
    ModConflict = "mod-conflict",
    /// A mod has errors.
    BrokenMod = "broken-mod",
    /// A path or a link in a mod leads outside its folder.
    OutsideMod = "outside-mod",
    /// No child has the name.
    UnknownChild = "unknown-child",
    /// No file has the asset path.
    UnknownAsset = "unknown-asset",
    /// A name is empty, or has a character that it cannot have.
    BadName = "bad-name",
    /// Something is given or defined twice.
    Duplicate = "duplicate",
    /// A key, or a field that has no default, is missing.
    Missing = "missing",
    /// Archetypes extend each other, or entities are each other's parents.
    Cycle = "cycle",
    /// A reference leads to nobody.
    DanglingReference = "dangling-reference",
    /// Something that is written changes nothing.
    NoEffect = "no-effect",
    /// The element that an override is for is not in the inherited collection.
    LostElement = "lost-element",
    /// Something is not saved, converted or kept.
    LostData = "lost-data",
    /// The engine, or a check of the result, refuses a value or an edit.
    Refused = "refused",
    /// A change to the components would break stored data.
    BreakingChange = "breaking-change",
    /// The schema of a file or a pack is not that of the linked components.
    StaleSchema = "stale-schema",
    /// A file is read-only.
    ReadOnly = "read-only",
    /// A file has changed since it was read.
    ChangedOnDisk = "changed-on-disk",
    /// A change to files was stopped halfway.
    Interrupted = "interrupted",
    /// A command or a function was given what it cannot work with.
    Usage = "usage",
    /// None of these, such as one that a user's program made.
    Other = "other",
}

impl Code {
    /// Whether an upgrade rewrites what this warns of.
    pub fn is_settled_by_upgrade(self) -> bool {
        matches!(self, Self::NameCase | Self::OldName | Self::OldVersion | Self::Removed)
    }
}
