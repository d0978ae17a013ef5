//! The one file: every component's reflection block, and the list that registers them.
//!
//! To add a component, write its block in the section of its category, and its line in the group of
//! the same name at the end. The build fails if either is missing. Then run `just audit`.

use crate::*;
use muster::prelude::*;

// --- Core ---

reflect_type!(NameComponent, category = "Core", tooltip = "A name for people to read.", {
    reflect_field!(name, "Name", shown_as(Name), tooltip = "Shown in editors and logs");
});
reflect_type!(Transform, category = "Core", tooltip = "Where an entity is, relative to its parent.", {
    reflect_field!(position, "Position", shown_as(Position), replicated, tooltip = "Offset from the parent, in metres");
    reflect_field!(rotation, "Rotation", shown_as(Rotation), replicated, tooltip = "Pitch, yaw and roll, in degrees");
    reflect_field!(scale, "Scale", shown_as(Scale), replicated, tooltip = "Size factor along each axis");
});
reflect_type!(MeshRenderer, category = "Core", tooltip = "Draws a 3D model.", {
    reflect_field!(mesh_path, "Mesh", asset_path, tooltip = "The model to draw");
    reflect_field!(material_path, "Material", asset_path, tooltip = "The material to draw with");
    reflect_field!(cast_shadows, "Cast Shadows", tooltip = "Whether it casts shadows");
    reflect_field!(receive_shadows, "Receive Shadows", tooltip = "Whether shadows fall on it");
    reflect_field!(visible, "Visible", tooltip = "Whether it is drawn");
    reflect_field!(emissive, "Emissive", range = 0.0..=2.0, tooltip = "How strongly it glows");
});
reflect_type!(Camera, category = "Core", tooltip = "A perspective view of the world.", {
    reflect_field!(fov, "Field of View", range = 1.0..=179.0, tooltip = "Vertical view angle, in degrees");
    reflect_field!(near_plane, "Near Plane", tooltip = "Nothing nearer than this is drawn");
    reflect_field!(far_plane, "Far Plane", tooltip = "Nothing farther than this is drawn");
    reflect_field!(is_main_camera, "Main Camera", tooltip = "Whether the game is shown through this camera");
});
reflect_type!(Script, category = "Core", tooltip = "Runs gameplay code on the entity.", {
    reflect_field!(script_path, "Script", asset_path, tooltip = "The source file");
    reflect_field!(class_name, "Class Name", tooltip = "The class to instantiate");
    reflect_field!(module_name, "Module Name", tooltip = "The module that holds the class");
    reflect_field!(enabled, "Enabled", tooltip = "Whether the script is updated");
});

// --- Physics ---

reflect_type!(RigidBodyComponent, category = "Physics", tooltip = "Moves the entity by 3D physics.", {
    reflect_field!(r#type, "Type", tooltip = "What moves the body: nothing, game code, or forces");
    reflect_field!(mass, "Mass", visible_when(r#type == RigidBodyType::Dynamic), tooltip = "Mass in kilograms");
    reflect_field!(friction, "Friction", tooltip = "How strongly it resists sliding");
    reflect_field!(restitution, "Restitution", range = 0.0..=1.0,
        tooltip = "Bounciness, from none at 0 to lossless at 1");
    reflect_field!(linear_damping, "Linear Damping", visible_when(r#type == RigidBodyType::Dynamic),
        tooltip = "How quickly movement dies away");
    reflect_field!(angular_damping, "Angular Damping", visible_when(r#type == RigidBodyType::Dynamic),
        tooltip = "How quickly spin dies away");
    reflect_field!(gravity_factor, "Gravity Factor", visible_when(r#type == RigidBodyType::Dynamic),
        tooltip = "Multiplies the world's gravity");
    reflect_field!(is_trigger, "Trigger", tooltip = "Reports overlaps instead of colliding");
    reflect_field!(motion_quality, "Motion Quality",
        tooltip = "LinearCast keeps fast bodies from passing through walls");
});
reflect_type!(RigidBodyType, value, {
    reflect_variant!(Static);
    reflect_variant!(Kinematic);
    reflect_variant!(Dynamic);
});
reflect_type!(MotionQuality, value, {
    reflect_variant!(Discrete);
    reflect_variant!(LinearCast);
});
reflect_type!(ColliderComponent, category = "Physics", tooltip = "The solid shape that 3D physics sees.", {
    reflect_field!(shape, "Shape", tooltip = "The form of the volume");
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), visible_when(shape == ColliderShape::Box),
        tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(radius, "Radius", shown_as(Radius), visible_when(shape in [ColliderShape::Sphere, ColliderShape::Capsule, ColliderShape::Cylinder]),
        tooltip = "Radius in metres");
    reflect_field!(height, "Height", shown_as(Height), visible_when(shape in [ColliderShape::Capsule, ColliderShape::Cylinder]),
        tooltip = "Length along the up axis, in metres");
    reflect_field!(offset, "Offset", shown_as(Offset), tooltip = "Shift from the entity's origin");
});
reflect_type!(ColliderShape, value, {
    reflect_variant!(Box);
    reflect_variant!(Sphere);
    reflect_variant!(Capsule);
    reflect_variant!(Cylinder);
    reflect_variant!(ConvexHull);
    reflect_variant!(Mesh);
    reflect_variant!(Heightfield);
});

// --- Audio ---

reflect_type!(AudioSourceComponent, category = "Audio", tooltip = "Plays a sound.", {
    reflect_field!(sound_name, "Sound Name", tooltip = "The sound to play");
    reflect_field!(volume, "Volume", range = 0.0..=2.0, tooltip = "Loudness; 1 is as recorded");
    reflect_field!(pitch, "Pitch", range = 0.01..=4.0, tooltip = "Playback rate; 2 is an octave up");
    reflect_field!(min_distance, "Min Distance", visible_when(is_3d == true),
        tooltip = "At full volume within this distance");
    reflect_field!(max_distance, "Max Distance", shown_as(Reach), visible_when(is_3d == true),
        tooltip = "Silent beyond this distance");
    reflect_field!(is_3d, "Positional", tooltip = "Whether the sound comes from the entity's position");
    reflect_field!(r#loop, "Loop", tooltip = "Starts again when it ends");
    reflect_field!(play_on_awake, "Play on Awake", tooltip = "Starts as soon as the entity spawns");
});

// --- Light ---

reflect_type!(LightComponent, category = "Light", tooltip = "Lights the scene.", {
    reflect_field!(r#type, "Type", tooltip = "How the light spreads");
    reflect_field!(color, "Color", shown_as(Color), tooltip = "Red, green and blue");
    reflect_field!(intensity, "Intensity", tooltip = "Brightness factor");
    reflect_field!(range, "Range", shown_as(Reach), visible_when(r#type in [LightType::Point, LightType::Spot]),
        tooltip = "How far the light reaches, in metres");
    reflect_field!(spot_angle, "Spot Angle", visible_when(r#type == LightType::Spot),
        tooltip = "Width of the cone, in degrees");
    reflect_field!(spot_inner_angle, "Spot Inner Angle", visible_when(r#type == LightType::Spot),
        tooltip = "Width of the fully lit core, in degrees");
    reflect_field!(cast_shadows, "Cast Shadows", tooltip = "Whether it casts shadows");
    reflect_field!(shadow_map_resolution, "Shadow Map Resolution", visible_when(cast_shadows == true),
        tooltip = "Pixels along one side of the shadow map");
});
reflect_type!(LightType, value, {
    reflect_variant!(Directional);
    reflect_variant!(Point);
    reflect_variant!(Spot);
});

// --- Animation ---

reflect_type!(ParticleEmitterComponent, category = "Animation", tooltip = "Emits particles.", {
    reflect_field!(effect_name, "Effect Name", tooltip = "The effect to play");
    reflect_field!(auto_play, "Auto Play", tooltip = "Starts as soon as the entity spawns");
    reflect_field!(emission_rate, "Emission Rate", tooltip = "Particles per second");
    reflect_field!(lifetime, "Lifetime", tooltip = "Seconds that a particle lives");
    reflect_field!(start_color, "Start Color", tooltip = "Colour of a new particle");
    reflect_field!(start_size, "Start Size", tooltip = "Size of a new particle, in metres");
    reflect_field!(start_speed, "Start Speed", tooltip = "Speed of a new particle, in metres per second");
});
reflect_type!(AnimationController, category = "Animation", tooltip = "Plays skeletal animations.", {
    reflect_field!(current_animation, "Current Animation", tooltip = "The clip that is playing");
    reflect_field!(default_animation, "Default Animation", tooltip = "The clip to fall back to");
    reflect_field!(playback_speed, "Playback Speed", tooltip = "Speed factor; 1 is as authored");
    reflect_field!(playing, "Playing", tooltip = "Whether playback is running");
    reflect_field!(r#loop, "Loop", tooltip = "Starts again when the clip ends");
});

// --- AI ---

reflect_type!(AIComponent, category = "AI", tooltip = "Drives the entity by a behaviour tree.", {
    reflect_field!(behavior_tree_name, "Behavior Tree Name", tooltip = "The tree to run");
    reflect_field!(state, "State", tooltip = "What the agent is doing");
});
reflect_type!(AIState, value, {
    reflect_variant!(Idle);
    reflect_variant!(Patrolling);
    reflect_variant!(Alert);
    reflect_variant!(Combat);
    reflect_variant!(Fleeing);
    reflect_variant!(Dead);
});
reflect_type!(StateMachine, category = "AI", tooltip = "Named states, and the rules that lead between them.", {
    reflect_field!(initial, "Initial State", archetype_only, tooltip = "The state that it starts in");
    reflect_field!(current, "Current State", replicated, tooltip = "The state that it is in; None before it starts");
    reflect_field!(states, "States", tooltip = "Each state, by name");
    reflect_field!(time_in_state, "Time in State", read_only, serialized = false, tooltip = "Since the last change of state");
    reflect_method!(fn enter(&mut self, state: &str) -> Result<(), String>, "Enter State", category = "Debug");
});
reflect_type!(State, value, {
    reflect_field!(animation, "Animation", tooltip = "Clip played while in this state");
    reflect_field!(transitions, "Transitions", tooltip = "The first whose condition holds is taken");
});
reflect_type!(Transition, value, {
    reflect_field!(to, "To", tooltip = "The state to enter");
    reflect_field!(when, "When", tooltip = "What must happen first");
});
reflect_type!(Condition, value, {
    reflect_variant!(Always);
    reflect_variant!(After, { reflect_field!(0, "Delay"); });
    reflect_variant!(Event, { reflect_field!(0, "Event"); });
    reflect_variant!(TargetWithin, { reflect_field!(distance, "Distance", min = 0.0, tooltip = "Metres"); });
    reflect_variant!(HealthBelow, { reflect_field!(fraction, "Fraction", range = 0.0..=1.0, tooltip = "Of full health"); });
});

// --- Networking ---

reflect_type!(NetworkIdentity, category = "Networking", tooltip = "Says what other players see of the entity.", {
    reflect_field!(replicate_transform, "Replicate Transform", replicated, tooltip = "Whether movement is sent");
    reflect_field!(replicate_health, "Replicate Health", replicated, tooltip = "Whether hit points are sent");
});

// --- Gameplay ---

reflect_type!(ActiveComponent, category = "Gameplay", tooltip = "A switch for gameplay systems.", {
    reflect_field!(active, "Active", tooltip = "Whether systems process the entity");
});
reflect_type!(HealthComponent, category = "Gameplay", tooltip = "Hit points.", {
    reflect_field!(health, "Health", replicated, tooltip = "Hit points left");
    reflect_field!(max_health, "Max Health", range = 1.0..=100000.0, tooltip = "The most hit points it can have");
});
reflect_type!(TagComponent, category = "Gameplay", tooltip = "Labels that gameplay code can search for.", {
    reflect_field!(tags, "Tags", tooltip = "Each label appears once");
});
reflect_type!(WeatherComponent, category = "Gameplay", tooltip = "The weather of a level.", {
    reflect_field!(weather_type, "Weather Type", tooltip = "Index into the game's weather table");
    reflect_field!(intensity, "Intensity", range = 0.0..=1.0, tooltip = "Strength, from calm at 0 to full at 1");
    reflect_field!(wind_speed, "Wind Speed", tooltip = "Metres per second");
    reflect_field!(transition_time, "Transition Time", tooltip = "Seconds to blend into new weather");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
});
reflect_type!(InventoryTag, category = "Gameplay", tooltip = "The limits of what the entity can carry.", {
    reflect_field!(max_slots, "Max Slots", tooltip = "How many stacks fit");
    reflect_field!(max_weight, "Max Weight", tooltip = "Heaviest load, in kilograms");
    reflect_field!(currency, "Currency", tooltip = "Coins held");
});
reflect_type!(QuestTrackerTag, category = "Gameplay", tooltip = "Counts the entity's quests.", {
    reflect_field!(active_quest_count, "Active Quest Count", read_only, tooltip = "Quests under way");
    reflect_field!(completed_quest_count, "Completed Quest Count", read_only, tooltip = "Quests finished");
});
reflect_type!(Inventory, version = 2, category = "Gameplay", tooltip = "What the entity carries and wears.", {
    reflect_field!(items, "Items", replicated, tooltip = "The stacks that it carries");
    reflect_field!(equipped, "Equipped", replicated, tooltip = "The id of the item in each slot");
    reflect_field!(capacity, "Capacity", min = 0.0, tooltip = "Heaviest load, in kilograms");
    reflect_method!(fn add(&mut self, id: &str, count: u32) -> Result<u32, String>, "Add Item", category = "Debug");
    reflect_method!(fn count(&self, id: &str) -> u32, "Count Item", category = "Debug");
    // Version 1 held the capacity in grams.
    reflect_migration!(from = 1, scale("capacity_grams", 0.001), rename("capacity_grams", "capacity"));
});
reflect_type!(ItemStack, value, {
    reflect_field!(id, "Item", tooltip = "Which item it is");
    reflect_field!(count, "Count", range = 1..=ItemStack::MOST, default = 1, tooltip = "How many are in the stack");
});
reflect_type!(EquipmentSlot, value, {
    reflect_variant!(Head);
    reflect_variant!(Body);
    reflect_variant!(MainHand);
    reflect_variant!(OffHand);
});
reflect_type!(Target, category = "Gameplay", tooltip = "Another entity that this one aims at or follows.", {
    reflect_field!(entity, "Entity", replicated, tooltip = "The target; None for no target");
    reflect_field!(offset, "Offset", tooltip = "The point to aim at, relative to the target");
});

reflect_type!(Loot, category = "Gameplay", tooltip = "What appears when the entity is destroyed.", {
    reflect_field!(drops, "Drops", archetype, tooltip = "The archetypes that are spawned");
});

reflect_type!(CraftingStation, category = "Gameplay", tooltip = "A place where things are made.", {
    reflect_field!(recipes, "Recipes", refers_to(CraftingRecipe), tooltip = "What can be made here");
});

reflect_type!(CraftingRecipe, record, category = "Gameplay", tooltip = "How one thing is made of others.", {
    reflect_field!(makes, "Makes", archetype, tooltip = "The archetype that is spawned");
    reflect_field!(ingredients, "Ingredients", archetype, min = 1, tooltip = "How many of each archetype it uses up");
    reflect_field!(seconds, "Seconds", min = 0.0, tooltip = "How long it takes");
});

reflect_type!(WorldClock, resource, category = "Gameplay", tooltip = "The game's time.", {
    reflect_field!(elapsed, "Elapsed", replicated, tooltip = "Game time since the start");
    reflect_field!(speed, "Speed", min = 0.0, replicated, tooltip = "Game seconds for each real second");
});

// --- FPS ---

reflect_type!(DecalComponent, category = "FPS", tooltip = "Projects an image onto nearby surfaces.", {
    reflect_field!(texture_path, "Texture", asset_path, tooltip = "The image to draw");
    reflect_field!(category, "Category", tooltip = "Groups decals that share a budget");
    reflect_field!(size, "Size", tooltip = "Width, height and depth of the projection, in metres");
    reflect_field!(lifetime, "Lifetime", tooltip = "Seconds until it is removed");
    reflect_field!(fade_out_duration, "Fade Out Duration", tooltip = "Seconds of fading before removal");
    reflect_field!(receive_lighting, "Receive Lighting", tooltip = "Whether lights affect it");
    reflect_field!(sort_order, "Sort Order", tooltip = "Higher values are drawn on top");
});
reflect_type!(ProjectileComponent, category = "FPS", tooltip = "Something that was fired.", {
    reflect_field!(direction, "Direction", tooltip = "Which way it travels");
    reflect_field!(speed, "Speed", visible_when(movement_type == ProjectileMovement::Ballistic),
        tooltip = "Metres per second");
    reflect_field!(gravity_scale, "Gravity Scale", visible_when(movement_type == ProjectileMovement::Ballistic),
        tooltip = "Multiplies the world's gravity");
    reflect_field!(damage, "Damage", tooltip = "Hit points taken from what it strikes");
    reflect_field!(explosion_radius, "Explosion Radius", tooltip = "Reach of the blast, in metres; 0 for none");
    reflect_field!(max_range, "Max Range", tooltip = "Metres travelled before it is removed");
    reflect_field!(max_lifetime, "Max Lifetime", tooltip = "Seconds before it is removed");
    reflect_field!(impact_effect_name, "Impact Effect Name", tooltip = "Effect played where it strikes");
    reflect_field!(impact_decal_path, "Impact Decal", asset_path, tooltip = "Mark left where it strikes");
    reflect_field!(trail_effect_name, "Trail Effect Name", tooltip = "Effect that follows it");
    reflect_field!(movement_type, "Movement Type", tooltip = "Whether it strikes at once or flies");
    reflect_field!(impact_behavior, "Impact Behavior", tooltip = "What it does after striking");
});
reflect_type!(ProjectileMovement, value, {
    reflect_variant!(Hitscan);
    reflect_variant!(Ballistic);
});
reflect_type!(ImpactBehavior, value, {
    reflect_variant!(Destroy);
    reflect_variant!(Bounce);
    reflect_variant!(Pierce);
    reflect_variant!(Stick);
});
reflect_type!(InteractionComponent, category = "FPS", tooltip = "Lets a player use the entity.", {
    reflect_field!(display_name, "Display Name", tooltip = "What the prompt calls it");
    reflect_field!(action_verb, "Action Verb", tooltip = "The verb in the prompt");
    reflect_field!(interaction_radius, "Interaction Radius", shown_as(Reach), tooltip = "How close a player must be, in metres");
    reflect_field!(hold_duration, "Hold Duration", visible_when(r#type == InteractionType::Hold),
        tooltip = "Seconds that the button must be held");
    reflect_field!(cooldown_duration, "Cooldown Duration", tooltip = "Seconds between uses");
    reflect_field!(uses_remaining, "Uses Remaining", tooltip = "Uses left; -1 for no limit");
    reflect_field!(show_highlight, "Show Highlight", tooltip = "Outlines it when in reach");
    reflect_field!(required_item_id, "Required Item ID",
        tooltip = "An item that the player must have; empty for none");
    reflect_field!(on_interact_event, "On Interact Event", tooltip = "Event sent on use");
    reflect_field!(interact_sound_name, "Interact Sound Name", tooltip = "Sound played on use");
    reflect_field!(r#type, "Type", tooltip = "How it is used");
    reflect_field!(state, "State", tooltip = "Whether it can be used now");
});
reflect_type!(InteractionType, value, {
    reflect_variant!(Use);
    reflect_variant!(Pickup);
    reflect_variant!(Hold);
    reflect_variant!(Toggle);
});
reflect_type!(InteractionState, value, {
    reflect_variant!(Idle);
    reflect_variant!(Active);
    reflect_variant!(Cooldown);
    reflect_variant!(Disabled);
    reflect_variant!(Destroyed);
});

// --- Spline ---

reflect_type!(SplineComponent, category = "Spline", tooltip = "A curve through the level.", {
    reflect_field!(debug_visible, "Debug Visible", tooltip = "Draws the curve for debugging");
});
reflect_type!(SplineFollowerComponent, category = "Spline", tooltip = "Moves the entity along a curve.", {
    reflect_field!(speed, "Speed", tooltip = "Metres per second");
    reflect_field!(playing, "Playing", tooltip = "Whether playback is running");
    reflect_field!(orient_to_path, "Orient to Path", tooltip = "Turns to face along the curve");
    reflect_field!(loop_mode, "Loop Mode", tooltip = "What happens at the end of the curve");
});
reflect_type!(SplineLoopMode, value, {
    reflect_variant!(Once);
    reflect_variant!(Loop);
    reflect_variant!(PingPong);
});

// --- Volumes ---

reflect_type!(TriggerVolumeComponent, category = "Volumes", tooltip = "Sends events as entities come and go.", {
    reflect_field!(radius, "Radius", shown_as(Radius), visible_when(shape == TriggerShape::Sphere), tooltip = "Radius in metres");
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), visible_when(shape == TriggerShape::AABB),
        tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(on_enter_event, "On Enter Event", tooltip = "Event sent when something enters");
    reflect_field!(on_exit_event, "On Exit Event", tooltip = "Event sent when something leaves");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
    reflect_field!(one_shot, "One Shot", tooltip = "Fires only the first time");
    reflect_field!(shape, "Shape", tooltip = "The form of the volume");
});
reflect_type!(TriggerShape, value, {
    reflect_variant!(Sphere);
    reflect_variant!(AABB);
});
reflect_type!(PostProcessVolumeComponent, category = "Volumes", tooltip = "Changes the picture while the camera is inside.", {
    reflect_field!(is_global, "Global", tooltip = "Applies wherever the camera is");
    reflect_field!(priority, "Priority", tooltip = "The highest wins where volumes overlap");
    reflect_field!(weight, "Weight", range = 0.0..=1.0, tooltip = "How much of the effect is mixed in");
    reflect_field!(blend_distance, "Blend Distance", visible_when(is_global == false),
        tooltip = "Metres over which it fades in");
    reflect_field!(bloom_intensity, "Bloom Intensity", tooltip = "Strength of the glow round bright areas");
    reflect_field!(bloom_threshold, "Bloom Threshold", tooltip = "Brightness at which the glow starts");
    reflect_field!(saturation, "Saturation", tooltip = "Colour strength; 0 is grey");
    reflect_field!(contrast, "Contrast", tooltip = "Contrast factor; 1 is unchanged");
    reflect_field!(temperature, "Temperature", tooltip = "Warmer above 0, cooler below");
    reflect_field!(fog_density, "Fog Density", tooltip = "Thickness of the fog");
});
reflect_type!(ReflectionProbeComponent, category = "Volumes", tooltip = "Captures the surroundings for reflections.", {
    reflect_field!(resolution, "Resolution", tooltip = "Pixels along one side of the cube map");
    reflect_field!(influence_radius, "Influence Radius", tooltip = "How far its effect reaches, in metres");
    reflect_field!(box_extents, "Box Extents", visible_when(use_box_projection == true),
        tooltip = "Half the size of the projection box, in metres");
    reflect_field!(use_box_projection, "Use Box Projection", tooltip = "Corrects reflections for a box-shaped room");
    reflect_field!(is_dynamic, "Dynamic", tooltip = "Captures again while the game runs");
    reflect_field!(importance, "Importance", tooltip = "The highest wins where probes overlap");
});
reflect_type!(LightProbeComponent, category = "Volumes", tooltip = "Stores indirect light for moving objects.", {
    reflect_field!(influence_radius, "Influence Radius", tooltip = "How far its effect reaches, in metres");
    reflect_field!(baked, "Baked", read_only, tooltip = "Whether its light has been computed");
    reflect_field!(sh_order, "Harmonic Order", tooltip = "Order of the spherical harmonics");
});
reflect_type!(NavObstacleComponent, category = "Volumes", tooltip = "Blocks path finding.", {
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), visible_when(shape == NavObstacleShape::Box),
        tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(radius, "Radius", shown_as(Radius), visible_when(shape == NavObstacleShape::Cylinder), tooltip = "Radius in metres");
    reflect_field!(height, "Height", shown_as(Height), visible_when(shape == NavObstacleShape::Cylinder), tooltip = "Height in metres");
    reflect_field!(carve_on_move, "Carve on Move", tooltip = "Cuts the navigation mesh again after moving");
    reflect_field!(shape, "Shape", tooltip = "The form of the volume");
});
reflect_type!(NavObstacleShape, value, {
    reflect_variant!(Box);
    reflect_variant!(Cylinder);
});
reflect_type!(WaterPlaneComponent, category = "Volumes", tooltip = "A water surface.", {
    reflect_field!(wave_height, "Wave Height", tooltip = "Crest height, in metres");
    reflect_field!(wave_speed, "Wave Speed", tooltip = "How fast the waves travel");
    reflect_field!(wave_frequency, "Wave Frequency", tooltip = "How closely the waves follow each other");
    reflect_field!(reflection_strength, "Reflection Strength", range = 0.0..=1.0, tooltip = "How much it mirrors");
    reflect_field!(refraction_strength, "Refraction Strength", range = 0.0..=1.0,
        tooltip = "How much it bends what lies beneath");
    reflect_field!(receive_shadows, "Receive Shadows", tooltip = "Whether shadows fall on it");
});
reflect_type!(FogVolumeComponent, category = "Volumes", tooltip = "Fog inside a box.", {
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(density, "Density", tooltip = "Thickness of the fog");
    reflect_field!(color, "Color", tooltip = "Tint, as red, green, blue and opacity");
    reflect_field!(falloff, "Falloff", tooltip = "How softly it thins at the edges");
    reflect_field!(height_falloff, "Height Falloff", tooltip = "How quickly it thins upwards");
});
reflect_type!(LODGroupComponent, category = "Volumes", tooltip = "Swaps in simpler models with distance.", {
    reflect_field!(lod_count, "LOD Count", tooltip = "Number of detail levels");
    reflect_field!(cross_fade_duration, "Cross Fade Duration", tooltip = "Seconds to blend between levels");
    reflect_field!(auto_generate, "Auto Generate", tooltip = "Builds the simpler models itself");
    reflect_field!(current_lod, "Current LOD", read_only, tooltip = "The level being drawn");
});
reflect_type!(SpawnPointComponent, category = "Volumes", tooltip = "A place where characters appear.", {
    reflect_field!(spawn_tag, "Spawn Tag", tooltip = "Which characters may use it");
    reflect_field!(team_id, "Team ID", tooltip = "The team that it serves");
    reflect_field!(spawn_radius, "Spawn Radius", shown_as(Reach), tooltip = "Scatter round the point, in metres");
    reflect_field!(respawn_delay, "Respawn Delay", tooltip = "Seconds between spawns");
    reflect_field!(max_concurrent, "Max Concurrent",
        tooltip = "Most characters alive from it at once; -1 for no limit");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
    reflect_field!(priority, "Priority", tooltip = "Higher points are chosen first");
});
reflect_type!(AudioReverbZoneComponent, category = "Volumes", tooltip = "Adds echo to sounds nearby.", {
    reflect_field!(inner_radius, "Inner Radius", shown_as(Reach), tooltip = "At full strength within this distance");
    reflect_field!(outer_radius, "Outer Radius", shown_as(Reach), tooltip = "No effect beyond this distance");
    reflect_field!(decay_time, "Decay Time", tooltip = "Seconds until the echo dies");
    reflect_field!(early_reflections, "Early Reflections", range = 0.0..=1.0, tooltip = "Level of the first echoes");
    reflect_field!(late_reverb_level, "Late Reverb Level", range = 0.0..=1.0, tooltip = "Level of the tail");
    reflect_field!(diffusion, "Diffusion", range = 0.0..=1.0, tooltip = "How much the echoes blur together");
    reflect_field!(room_size, "Room Size", range = 0.0..=1.0, tooltip = "How large the space sounds");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
    reflect_field!(preset, "Preset", tooltip = "The kind of space");
});
reflect_type!(ReverbPreset, value, {
    reflect_variant!(Generic);
    reflect_variant!(Room);
    reflect_variant!(Hall);
    reflect_variant!(Cave);
    reflect_variant!(Arena);
    reflect_variant!(Forest);
    reflect_variant!(Underwater);
});

// --- Terrain ---

reflect_type!(TerrainComponent, category = "Terrain", tooltip = "Ground made from a height map.", {
    reflect_field!(terrain_asset_path, "Terrain Data", asset_path, tooltip = "The terrain data");
    reflect_field!(heightmap_resolution, "Heightmap Resolution", tooltip = "Samples along one side");
    reflect_field!(terrain_size, "Terrain Size", tooltip = "Length of one side, in metres");
    reflect_field!(height_scale, "Height Scale", tooltip = "Multiplies every height");
    reflect_field!(min_height, "Min Height", tooltip = "Lowest ground, in metres");
    reflect_field!(max_height, "Max Height", tooltip = "Highest ground, in metres");
    reflect_field!(lod_levels, "LOD Levels", tooltip = "Number of detail levels");
    reflect_field!(lod_bias, "LOD Bias", tooltip = "Higher values keep detail farther away");
    reflect_field!(generate_collider, "Generate Collider", tooltip = "Whether physics collides with it");
    reflect_field!(cast_shadows, "Cast Shadows", tooltip = "Whether it casts shadows");
    reflect_field!(receive_shadows, "Receive Shadows", tooltip = "Whether shadows fall on it");
    reflect_field!(visible, "Visible", tooltip = "Whether it is drawn");
});

// --- 2D / Sprite ---

reflect_type!(SpriteRenderer, category = "2D / Sprite", tooltip = "Draws a 2D image.", {
    reflect_field!(texture_path, "Texture", shown_as(Sprite), asset_path, tooltip = "The image to draw");
    reflect_field!(color, "Color", shown_as(Color), tooltip = "Tint, as red, green, blue and opacity");
    reflect_field!(source_rect, "Source Rect", shown_as(SpriteUv), tooltip = "The part of the texture to draw, in fractions of its size");
    reflect_field!(pivot, "Pivot", shown_as(Pivot), tooltip = "The point that it turns round, in fractions of its size");
    reflect_field!(pixels_per_unit, "Pixels per Unit", shown_as(PixelsPerUnit), tooltip = "Texture pixels that cover one world unit");
    reflect_field!(sorting_layer, "Sorting Layer", tooltip = "Higher layers are drawn in front");
    reflect_field!(order_in_layer, "Order in Layer", tooltip = "Higher values are drawn in front within a layer");
    reflect_field!(flip_x, "Flip X", shown_as(FlipX), tooltip = "Mirrors left and right");
    reflect_field!(flip_y, "Flip Y", shown_as(FlipY), tooltip = "Mirrors top and bottom");
    reflect_field!(visible, "Visible", tooltip = "Whether it is drawn");
    reflect_field!(texture_width, "Texture Width", read_only, tooltip = "Width of the loaded texture, in pixels");
    reflect_field!(texture_height, "Texture Height", read_only, tooltip = "Height of the loaded texture, in pixels");
});
reflect_type!(SpriteAnimator, category = "2D / Sprite", tooltip = "Steps a sprite through frames.", {
    reflect_field!(current_clip_index, "Current Clip Index", read_only,
        tooltip = "The clip that is playing; -1 for none");
    reflect_field!(current_frame_index, "Current Frame Index", read_only, tooltip = "The frame being shown");
    reflect_field!(frame_timer, "Frame Timer", read_only, tooltip = "Seconds spent on this frame");
    reflect_field!(speed, "Speed", tooltip = "Speed factor; 1 is as authored");
    reflect_field!(playing, "Playing", tooltip = "Whether playback is running");
    reflect_field!(default_clip, "Default Clip", tooltip = "The clip to start with");
});
reflect_type!(Camera2D, category = "2D / Sprite", tooltip = "A flat view of the world.", {
    reflect_field!(ortho_size, "View Size", tooltip = "Half the visible height, in world units");
    reflect_field!(near_plane, "Near Plane", tooltip = "Nothing nearer than this is drawn");
    reflect_field!(far_plane, "Far Plane", tooltip = "Nothing farther than this is drawn");
    reflect_field!(zoom, "Zoom", tooltip = "Magnification");
    reflect_field!(shake_offset, "Shake Offset", read_only, tooltip = "How far screen shake has moved the view");
    reflect_field!(dead_zone, "Dead Zone", tooltip = "How far the target moves before the view follows");
    reflect_field!(follow_smoothing, "Follow Smoothing", tooltip = "How lazily the view follows");
    reflect_field!(is_main_2d_camera, "Main Camera", tooltip = "Whether the game is shown through this camera");
    reflect_field!(clear_color, "Clear Color", tooltip = "Background colour");
    reflect_field!(viewport_x, "Viewport X", tooltip = "Left edge on screen, in pixels");
    reflect_field!(viewport_y, "Viewport Y", tooltip = "Top edge on screen, in pixels");
    reflect_field!(viewport_width, "Viewport Width", tooltip = "Width on screen, in pixels");
    reflect_field!(viewport_height, "Viewport Height", tooltip = "Height on screen, in pixels");
});
reflect_type!(ParallaxBackground, category = "2D / Sprite", tooltip = "Background layers that scroll at their own pace.", {
    reflect_field!(auto_scroll, "Auto Scroll", tooltip = "Scrolls even while the camera rests");
    reflect_field!(auto_scroll_speed, "Auto Scroll Speed", visible_when(auto_scroll == true),
        tooltip = "World units per second");
});
reflect_type!(TilemapComponent, category = "2D / Sprite", tooltip = "A grid of tiles.", {
    reflect_field!(width, "Width", tooltip = "Tiles across");
    reflect_field!(height, "Height", tooltip = "Tiles down");
    reflect_field!(sorting_layer, "Sorting Layer", tooltip = "Higher layers are drawn in front");
    reflect_field!(pixels_per_unit, "Pixels per Unit", tooltip = "Texture pixels that cover one world unit");
    reflect_field!(generate_collision, "Generate Collision", tooltip = "Whether solid tiles collide");
    reflect_field!(grid_color, "Grid Color", tooltip = "Colour of the editing grid");
});
reflect_type!(RigidBody2D, category = "2D / Sprite", tooltip = "Moves the entity by 2D physics.", {
    reflect_field!(mass, "Mass", visible_when(body_type == BodyType2D::Dynamic), tooltip = "Mass in kilograms");
    reflect_field!(gravity_scale, "Gravity Scale", visible_when(body_type == BodyType2D::Dynamic),
        tooltip = "Multiplies the world's gravity");
    reflect_field!(linear_damping, "Linear Damping", tooltip = "How quickly movement dies away");
    reflect_field!(angular_damping, "Angular Damping", tooltip = "How quickly spin dies away");
    reflect_field!(fixed_rotation, "Fixed Rotation", tooltip = "Keeps it from turning");
    reflect_field!(is_bullet, "Bullet", tooltip = "Keeps a fast body from passing through walls");
    reflect_field!(linear_velocity, "Linear Velocity", tooltip = "World units per second");
    reflect_field!(angular_velocity, "Angular Velocity", tooltip = "How fast it spins");
    reflect_field!(friction, "Friction", tooltip = "How strongly it resists sliding");
    reflect_field!(restitution, "Restitution", tooltip = "Bounciness, from none at 0 to lossless at 1");
    reflect_field!(body_type, "Body Type", tooltip = "What moves the body: nothing, game code, or forces");
});
reflect_type!(BodyType2D, value, {
    reflect_variant!(Static);
    reflect_variant!(Kinematic);
    reflect_variant!(Dynamic);
});
reflect_type!(Collider2D, category = "2D / Sprite", tooltip = "The solid shape that 2D physics sees.", {
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), visible_when(shape == ColliderShape2D::Box),
        tooltip = "Half the width and height of the box");
    reflect_field!(radius, "Radius", shown_as(Radius), visible_when(shape in [ColliderShape2D::Circle, ColliderShape2D::Capsule]),
        tooltip = "Radius in world units");
    reflect_field!(height, "Height", shown_as(Height), visible_when(shape == ColliderShape2D::Capsule),
        tooltip = "Length of the capsule");
    reflect_field!(offset, "Offset", shown_as(Offset), tooltip = "Shift from the entity's origin");
    reflect_field!(is_trigger, "Trigger", tooltip = "Reports overlaps instead of colliding");
    reflect_field!(edge_start, "Edge Start", visible_when(shape == ColliderShape2D::Edge),
        tooltip = "One end of the edge");
    reflect_field!(edge_end, "Edge End", visible_when(shape == ColliderShape2D::Edge),
        tooltip = "The other end of the edge");
    reflect_field!(shape, "Shape", tooltip = "The form of the outline");
});
reflect_type!(ColliderShape2D, value, {
    reflect_variant!(Box);
    reflect_variant!(Circle);
    reflect_variant!(Capsule);
    reflect_variant!(Polygon);
    reflect_variant!(Edge);
});
reflect_type!(NineSliceSprite, category = "2D / Sprite", tooltip = "An image that stretches without distorting its border.", {
    reflect_field!(texture_path, "Texture", asset_path, tooltip = "The image to draw");
    reflect_field!(border_left, "Border Left", tooltip = "Unstretched pixels on the left");
    reflect_field!(border_top, "Border Top", tooltip = "Unstretched pixels at the top");
    reflect_field!(border_right, "Border Right", tooltip = "Unstretched pixels on the right");
    reflect_field!(border_bottom, "Border Bottom", tooltip = "Unstretched pixels at the bottom");
    reflect_field!(size, "Size", tooltip = "Drawn width and height, in world units");
    reflect_field!(color, "Color", tooltip = "Tint, as red, green, blue and opacity");
    reflect_field!(fill_center, "Fill Center", tooltip = "Whether the middle is drawn");
    reflect_field!(sorting_layer, "Sorting Layer", tooltip = "Higher layers are drawn in front");
    reflect_field!(order_in_layer, "Order in Layer", tooltip = "Higher values are drawn in front within a layer");
});
reflect_type!(PixelPerfectComponent, category = "2D / Sprite", tooltip = "Keeps pixel art sharp at any window size.", {
    reflect_field!(reference_width, "Reference Width", tooltip = "Width that the art was made for, in pixels");
    reflect_field!(reference_height, "Reference Height", tooltip = "Height that the art was made for, in pixels");
    reflect_field!(upscale_to_fill, "Upscale to Fill", tooltip = "Enlarges the picture to the window");
    reflect_field!(crop_to_fit, "Crop to Fit", tooltip = "Cuts the edges rather than adding bars");
    reflect_field!(current_scale_factor, "Current Scale Factor", read_only, tooltip = "The enlargement in use");
});

// --- Placement ---

reflect_type!(WindZoneComponent, category = "Placement", tooltip = "Blows on things nearby.", {
    reflect_field!(direction, "Direction", visible_when(mode == WindZoneMode::Directional),
        tooltip = "Which way it blows");
    reflect_field!(main_strength, "Main Strength", tooltip = "Steady force");
    reflect_field!(turbulence_strength, "Turbulence Strength", tooltip = "Random force on top");
    reflect_field!(pulse_frequency, "Pulse Frequency", tooltip = "Gusts per second");
    reflect_field!(radius, "Radius", shown_as(Reach), visible_when(mode == WindZoneMode::Spherical), tooltip = "Radius in metres");
    reflect_field!(affects_particles, "Affects Particles", tooltip = "Whether particles drift");
    reflect_field!(affects_vegetation, "Affects Vegetation", tooltip = "Whether plants sway");
    reflect_field!(affects_cloth, "Affects Cloth", tooltip = "Whether cloth flutters");
    reflect_field!(mode, "Mode", tooltip = "Whether it blows one way or outwards");
});
reflect_type!(WindZoneMode, value, {
    reflect_variant!(Directional);
    reflect_variant!(Spherical);
});
reflect_type!(PhysicsJointComponent, category = "Placement", tooltip = "Ties one body to another.", {
    reflect_field!(anchor, "Anchor", tooltip = "Where it attaches, in local space");
    reflect_field!(axis, "Axis", tooltip = "The line that it turns round or slides along");
    reflect_field!(lower_limit, "Lower Limit", visible_when(enable_limits == true),
        tooltip = "Smallest angle or distance");
    reflect_field!(upper_limit, "Upper Limit", visible_when(enable_limits == true),
        tooltip = "Largest angle or distance");
    reflect_field!(enable_limits, "Enable Limits", tooltip = "Whether the limits hold");
    reflect_field!(enable_motor, "Enable Motor", tooltip = "Whether a motor drives it");
    reflect_field!(motor_speed, "Motor Speed", visible_when(enable_motor == true),
        tooltip = "The speed that the motor aims for");
    reflect_field!(motor_max_force, "Motor Max Force", visible_when(enable_motor == true),
        tooltip = "The most force that the motor uses");
    reflect_field!(break_force, "Break Force", tooltip = "Force that breaks it; 0 for never");
    reflect_field!(break_torque, "Break Torque", tooltip = "Torque that breaks it; 0 for never");
    reflect_field!(joint_type, "Joint Type", tooltip = "How the bodies may move against each other");
});
reflect_type!(JointType, value, {
    reflect_variant!(Fixed);
    reflect_variant!(Hinge);
    reflect_variant!(Slider);
    reflect_variant!(BallSocket);
    reflect_variant!(Distance);
    reflect_variant!(ConeTwist);
});
reflect_type!(OccluderComponent, category = "Placement", tooltip = "Hides what is behind it from the renderer.", {
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(double_sided, "Double Sided", tooltip = "Hides from both sides");
    reflect_field!(shape, "Shape", tooltip = "The form of the volume");
});
reflect_type!(OccluderShape, value, {
    reflect_variant!(Box);
    reflect_variant!(Quad);
});
reflect_type!(CoverPointComponent, category = "Placement", tooltip = "A place where AI can shelter.", {
    reflect_field!(width, "Width", tooltip = "Length of the cover, in metres");
    reflect_field!(cover_normal, "Cover Normal", tooltip = "The direction that it protects from");
    reflect_field!(can_lean_left, "Can Lean Left", tooltip = "Allows firing round the left");
    reflect_field!(can_lean_right, "Can Lean Right", tooltip = "Allows firing round the right");
    reflect_field!(can_fire_over, "Can Fire Over", tooltip = "Allows firing over the top");
    reflect_field!(max_occupants, "Max Occupants", tooltip = "How many fit behind it");
    reflect_field!(current_occupants, "Current Occupants", read_only, tooltip = "How many are behind it now");
    reflect_field!(height, "Height", tooltip = "Whether one crouches or stands");
});
reflect_type!(CoverHeight, value, {
    reflect_variant!(Low);
    reflect_variant!(High);
});
reflect_type!(TacticalPointComponent, category = "Placement", tooltip = "A position that AI finds useful.", {
    reflect_field!(quality_score, "Quality Score", tooltip = "Higher points are preferred");
    reflect_field!(radius, "Radius", tooltip = "Radius in metres");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
    reflect_field!(point_type, "Point Type", tooltip = "What it is good for");
});
reflect_type!(TacticalPointType, value, {
    reflect_variant!(Cover);
    reflect_variant!(Vantage);
    reflect_variant!(Ambush);
    reflect_variant!(Flank);
    reflect_variant!(Retreat);
    reflect_variant!(Rally);
});
reflect_type!(DestructibleComponent, category = "Placement", tooltip = "Breaks under damage.", {
    reflect_field!(health, "Health", tooltip = "Hit points left");
    reflect_field!(max_health, "Max Health", tooltip = "The most hit points it can have");
    reflect_field!(damage_stages, "Damage Stages", tooltip = "Visible steps from whole to broken");
    reflect_field!(fracture_pattern, "Fracture Pattern", tooltip = "How it splits");
    reflect_field!(debris_lifetime, "Debris Lifetime", tooltip = "Seconds that the pieces stay");
    reflect_field!(explosion_force, "Explosion Force", tooltip = "How hard the pieces fly");
    reflect_field!(min_damage_threshold, "Min Damage Threshold", tooltip = "Weaker hits do nothing");
    reflect_field!(generate_colliders, "Generate Colliders", tooltip = "Whether the pieces collide");
    reflect_field!(chain_reaction, "Chain Reaction", tooltip = "Damages its neighbours as it breaks");
    reflect_field!(current_stage, "Current Stage", read_only, tooltip = "The step that it has reached");
});
reflect_type!(CinematicTriggerComponent, category = "Placement", tooltip = "Starts a cutscene when a player comes near.", {
    reflect_field!(sequence_name, "Sequence Name", tooltip = "The cutscene to play");
    reflect_field!(radius, "Radius", shown_as(Radius), tooltip = "Radius in metres");
    reflect_field!(play_once, "Play Once", tooltip = "Plays only the first time");
    reflect_field!(skipable, "Skippable", tooltip = "Whether a player may skip it");
    reflect_field!(pause_gameplay, "Pause Gameplay", tooltip = "Stops the game while it plays");
    reflect_field!(has_triggered, "Has Triggered", read_only, tooltip = "Whether it has played");
});
reflect_type!(DialogueTriggerComponent, category = "Placement", tooltip = "Starts a conversation.", {
    reflect_field!(dialogue_tree_name, "Dialogue Tree Name", tooltip = "The conversation to run");
    reflect_field!(speaker_name, "Speaker Name", tooltip = "The name shown with its lines");
    reflect_field!(interaction_radius, "Interaction Radius", shown_as(Reach), tooltip = "How close a player must be, in metres");
    reflect_field!(requires_interact, "Requires Interact", tooltip = "Waits for a button press");
    reflect_field!(one_shot, "One Shot", tooltip = "Fires only the first time");
    reflect_field!(face_player, "Face Player", tooltip = "Turns towards the player");
});
reflect_type!(AreaBoundaryComponent, category = "Placement", tooltip = "A part of the world that loads by distance.", {
    reflect_field!(area_name, "Area Name", tooltip = "What the area is called");
    reflect_field!(scene_path, "Scene", asset_path, tooltip = "The scene that fills it");
    reflect_field!(bounds_min, "Bounds Min", tooltip = "The lowest corner, in metres");
    reflect_field!(bounds_max, "Bounds Max", tooltip = "The highest corner, in metres");
    reflect_field!(priority, "Priority", tooltip = "Higher areas load first");
    reflect_field!(load_radius, "Load Radius", visible_when(always_loaded == false),
        tooltip = "Loads within this distance");
    reflect_field!(unload_radius, "Unload Radius", visible_when(always_loaded == false),
        tooltip = "Unloads beyond this distance");
    reflect_field!(always_loaded, "Always Loaded", tooltip = "Never unloads");
});
reflect_type!(BillboardComponent, category = "Placement", tooltip = "An image that turns to face the camera.", {
    reflect_field!(texture_path, "Texture", asset_path, tooltip = "The image to draw");
    reflect_field!(color, "Color", tooltip = "Tint, as red, green, blue and opacity");
    reflect_field!(size, "Size", tooltip = "Width and height, in metres");
    reflect_field!(fade_start_distance, "Fade Start Distance", tooltip = "Begins to fade at this distance");
    reflect_field!(fade_end_distance, "Fade End Distance", tooltip = "Invisible beyond this distance");
    reflect_field!(sorting_layer, "Sorting Layer", tooltip = "Higher layers are drawn in front");
    reflect_field!(lock_axis, "Lock Axis", tooltip = "Limits how it turns");
});
reflect_type!(BillboardLockAxis, value, {
    reflect_variant!(None);
    reflect_variant!(YAxisUp);
    reflect_variant!(Flat);
});

// --- Advanced Placement ---

reflect_type!(AudioListenerComponent, category = "Advanced Placement", tooltip = "Where sounds are heard from.", {
    reflect_field!(is_active, "Active", tooltip = "Whether this listener is in use");
    reflect_field!(volume_scale, "Volume Scale", tooltip = "Multiplies everything heard");
});
reflect_type!(CharacterControllerComponent, category = "Advanced Placement", tooltip = "Walks a character without rigid-body physics.", {
    reflect_field!(height, "Height", shown_as(Height), tooltip = "Standing height, in metres");
    reflect_field!(radius, "Radius", shown_as(Radius), tooltip = "Radius in metres");
    reflect_field!(step_height, "Step Height", tooltip = "Tallest step that it climbs, in metres");
    reflect_field!(slope_limit, "Slope Limit", tooltip = "Steepest walkable slope, in degrees");
    reflect_field!(skin_width, "Skin Width", tooltip = "Gap kept from surfaces, in metres");
    reflect_field!(gravity, "Gravity", tooltip = "Vertical acceleration, in metres per second squared");
    reflect_field!(move_speed, "Move Speed", tooltip = "Metres per second");
    reflect_field!(jump_force, "Jump Force", tooltip = "Upward push of a jump");
    reflect_field!(ground_state, "Ground State", read_only,
        tooltip = "What it stands on, as the controller reports it");
});
reflect_type!(NavRegionComponent, category = "Advanced Placement", tooltip = "An area for which paths are built.", {
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(agent_radius, "Agent Radius", tooltip = "Clearance from walls, in metres");
    reflect_field!(agent_height, "Agent Height", tooltip = "Headroom needed, in metres");
    reflect_field!(max_slope, "Max Slope", tooltip = "Steepest walkable slope, in degrees");
    reflect_field!(cell_size, "Cell Size", tooltip = "Grid spacing, in metres; smaller is finer");
    reflect_field!(auto_rebuild, "Auto Rebuild", tooltip = "Rebuilds when the level changes");
});
reflect_type!(NavLinkComponent, category = "Advanced Placement", tooltip = "Joins two places that a walk cannot.", {
    reflect_field!(end_offset, "End Offset", tooltip = "The far end, in local space");
    reflect_field!(radius, "Radius", tooltip = "Radius in metres");
    reflect_field!(traversal_cost, "Traversal Cost", tooltip = "Higher costs are avoided");
    reflect_field!(bidirectional, "Bidirectional", tooltip = "Usable both ways");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
    reflect_field!(animation_name, "Animation Name", tooltip = "Clip played while crossing");
    reflect_field!(traversal_type, "Traversal Type", tooltip = "How it is crossed");
});
reflect_type!(TraversalType, value, {
    reflect_variant!(Walk);
    reflect_variant!(Jump);
    reflect_variant!(Drop);
    reflect_variant!(Climb);
    reflect_variant!(Teleport);
});
reflect_type!(SkyboxComponent, category = "Advanced Placement", tooltip = "What is drawn behind everything.", {
    reflect_field!(cubemap_path, "Cubemap", asset_path, visible_when(mode == SkyMode::Cubemap),
        tooltip = "The sky image");
    reflect_field!(top_color, "Top Color", tooltip = "Colour overhead");
    reflect_field!(bottom_color, "Bottom Color", visible_when(mode == SkyMode::Gradient),
        tooltip = "Colour at the horizon");
    reflect_field!(turbidity, "Turbidity", visible_when(mode == SkyMode::Procedural), tooltip = "Haze in the air");
    reflect_field!(sun_size, "Sun Size", visible_when(mode == SkyMode::Procedural),
        tooltip = "Size factor of the sun's disc");
    reflect_field!(exposure, "Exposure", tooltip = "Brightness factor");
    reflect_field!(rotation, "Rotation", tooltip = "Turn round the up axis, in degrees");
    reflect_field!(mode, "Mode", tooltip = "How the sky is made");
});
reflect_type!(SkyMode, value, {
    reflect_variant!(Procedural);
    reflect_variant!(Cubemap);
    reflect_variant!(Gradient);
    reflect_variant!(SolidColor);
});
reflect_type!(ConstantForceComponent, category = "Advanced Placement", tooltip = "Pushes a body on every step.", {
    reflect_field!(force, "Force", tooltip = "Newtons along each axis");
    reflect_field!(torque, "Torque", tooltip = "Newton metres round each axis");
    reflect_field!(relative_force, "Relative Force", tooltip = "The force turns with the body");
    reflect_field!(relative_torque, "Relative Torque", tooltip = "The torque turns with the body");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
});
reflect_type!(ForceRegionComponent, category = "Advanced Placement", tooltip = "Pushes every body inside a box.", {
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(force_direction, "Force Direction", visible_when(force_type == ForceType::Directional),
        tooltip = "Which way it pushes");
    reflect_field!(force_magnitude, "Force Magnitude", tooltip = "Newtons");
    reflect_field!(damping, "Damping", tooltip = "How much it slows what is inside");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
    reflect_field!(force_type, "Force Type", tooltip = "How the push is aimed");
});
reflect_type!(ForceType, value, {
    reflect_variant!(Directional);
    reflect_variant!(Point);
    reflect_variant!(Buoyancy);
});
reflect_type!(RagdollComponent, category = "Advanced Placement", tooltip = "Lets physics pose a skeleton.", {
    reflect_field!(definition_name, "Definition Name", tooltip = "The bones and joints to use");
    reflect_field!(blend_weight, "Blend Weight", visible_when(mode == RagdollMode::Blended),
        tooltip = "Share of physics against animation");
    reflect_field!(joint_stiffness, "Joint Stiffness", tooltip = "How firmly joints hold their pose");
    reflect_field!(linear_damping, "Linear Damping", tooltip = "How quickly movement dies away");
    reflect_field!(angular_damping, "Angular Damping", tooltip = "How quickly spin dies away");
    reflect_field!(self_collision, "Self Collision", tooltip = "Whether its own parts collide with each other");
    reflect_field!(mode, "Mode", tooltip = "What poses the skeleton");
});
reflect_type!(RagdollMode, value, {
    reflect_variant!(Animated);
    reflect_variant!(Blended);
    reflect_variant!(Physics);
});
reflect_type!(SoftBodyComponent, category = "Advanced Placement", tooltip = "Cloth, or a body that squashes.", {
    reflect_field!(mass, "Mass", tooltip = "Mass in kilograms");
    reflect_field!(stiffness, "Stiffness", tooltip = "How firmly it keeps its shape");
    reflect_field!(damping, "Damping", tooltip = "How quickly wobble dies away");
    reflect_field!(wind_influence, "Wind Influence", tooltip = "How much wind moves it");
    reflect_field!(gravity_scale, "Gravity Scale", tooltip = "Multiplies the world's gravity");
    reflect_field!(solver_iterations, "Solver Iterations", tooltip = "More is steadier and slower");
    reflect_field!(self_collision, "Self Collision", tooltip = "Whether its own parts collide with each other");
    reflect_field!(two_sided, "Two Sided", tooltip = "Draws both faces");
});
reflect_type!(VehicleComponent, category = "Advanced Placement", tooltip = "Drives on wheels or tracks.", {
    reflect_field!(wheel_count, "Wheel Count", tooltip = "Number of wheels");
    reflect_field!(mass, "Mass", tooltip = "Mass in kilograms");
    reflect_field!(max_engine_torque, "Max Engine Torque", tooltip = "Newton metres at full throttle");
    reflect_field!(max_steer_angle, "Max Steer Angle", tooltip = "Full lock, in degrees");
    reflect_field!(max_brake_force, "Max Brake Force", tooltip = "Newtons at full brake");
    reflect_field!(suspension_length, "Suspension Length", tooltip = "Spring travel, in metres");
    reflect_field!(suspension_stiffness, "Suspension Stiffness", tooltip = "Newtons per metre of travel");
    reflect_field!(suspension_damping, "Suspension Damping", tooltip = "How quickly bouncing stops");
    reflect_field!(gear_count, "Gear Count", tooltip = "Number of forward gears");
    reflect_field!(anti_roll_bar, "Anti Roll Bar", tooltip = "Reduces lean in corners");
    reflect_field!(vehicle_type, "Vehicle Type", tooltip = "What it runs on");
});
reflect_type!(VehicleType, value, {
    reflect_variant!(Wheeled);
    reflect_variant!(Tracked);
    reflect_variant!(Motorcycle);
});
reflect_type!(BuoyancyVolumeComponent, category = "Advanced Placement", tooltip = "Water that bodies float in.", {
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(water_density, "Water Density", tooltip = "Kilograms per cubic metre");
    reflect_field!(linear_drag, "Linear Drag", tooltip = "How much it slows movement");
    reflect_field!(angular_drag, "Angular Drag", tooltip = "How much it slows spin");
    reflect_field!(flow_speed, "Flow Speed", tooltip = "Speed of the current, in metres per second");
    reflect_field!(flow_direction, "Flow Direction", tooltip = "Which way the current runs");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
});
reflect_type!(SpringArmComponent, category = "Advanced Placement", tooltip = "Holds a camera back, and pulls it in at walls.", {
    reflect_field!(target_length, "Target Length", tooltip = "Length when nothing is in the way, in metres");
    reflect_field!(probe_radius, "Probe Radius", visible_when(do_collision_test == true),
        tooltip = "Clearance from walls, in metres");
    reflect_field!(smooth_speed, "Smooth Speed", tooltip = "How quickly the length adjusts");
    reflect_field!(min_length, "Min Length", tooltip = "Shortest length, in metres");
    reflect_field!(do_collision_test, "Avoid Walls", tooltip = "Whether walls shorten it");
    reflect_field!(current_length, "Current Length", read_only, tooltip = "Its length now, in metres");
    reflect_field!(is_colliding, "Colliding", read_only, tooltip = "Whether a wall shortens it now");
});
reflect_type!(TrailRendererComponent, category = "Advanced Placement", tooltip = "Draws a ribbon behind the entity.", {
    reflect_field!(lifetime, "Lifetime", tooltip = "Seconds that the ribbon lingers");
    reflect_field!(min_vertex_distance, "Min Vertex Distance", tooltip = "Metres between its points");
    reflect_field!(start_width, "Start Width", tooltip = "Width at the entity, in metres");
    reflect_field!(end_width, "End Width", tooltip = "Width at the tail, in metres");
    reflect_field!(start_color, "Start Color", tooltip = "Colour at the entity");
    reflect_field!(end_color, "End Color", tooltip = "Colour at the tail");
    reflect_field!(material_path, "Material", asset_path, tooltip = "The material to draw with");
    reflect_field!(emitting, "Emitting", tooltip = "Whether the ribbon grows");
    reflect_field!(sorting_layer, "Sorting Layer", tooltip = "Higher layers are drawn in front");
});
reflect_type!(Text3DComponent, category = "Advanced Placement", tooltip = "Text placed in the world.", {
    reflect_field!(text, "Text", tooltip = "What it says");
    reflect_field!(font_path, "Font", asset_path, tooltip = "The font to use");
    reflect_field!(font_size, "Font Size", tooltip = "Height of a line, in metres");
    reflect_field!(color, "Color", tooltip = "Tint, as red, green, blue and opacity");
    reflect_field!(face_camera, "Face Camera", tooltip = "Turns towards the camera");
    reflect_field!(cast_shadows, "Cast Shadows", tooltip = "Whether it casts shadows");
    reflect_field!(max_width, "Max Width", tooltip = "Wraps at this width; 0 for never");
    reflect_field!(sorting_layer, "Sorting Layer", tooltip = "Higher layers are drawn in front");
    reflect_field!(alignment, "Alignment", tooltip = "How lines are lined up");
});
reflect_type!(TextAlignment, value, {
    reflect_variant!(Left);
    reflect_variant!(Center);
    reflect_variant!(Right);
});
reflect_type!(FoliageVolumeComponent, category = "Advanced Placement", tooltip = "Scatters plants inside a box.", {
    reflect_field!(half_extents, "Half Extents", shown_as(HalfExtents), tooltip = "Half the size of the box along each axis, in metres");
    reflect_field!(seed, "Seed", tooltip = "The same seed gives the same layout");
    reflect_field!(density_scale, "Density Scale", tooltip = "Multiplies the number of plants");
    reflect_field!(min_slope_angle, "Min Slope Angle", tooltip = "Flattest ground used, in degrees");
    reflect_field!(max_slope_angle, "Max Slope Angle", tooltip = "Steepest ground used, in degrees");
    reflect_field!(min_altitude, "Min Altitude", tooltip = "Lowest ground used, in metres");
    reflect_field!(max_altitude, "Max Altitude", tooltip = "Highest ground used, in metres");
    reflect_field!(align_to_surface, "Align to Surface", tooltip = "Tilts plants with the ground");
    reflect_field!(cast_shadows, "Cast Shadows", tooltip = "Whether it casts shadows");
    reflect_field!(cull_distance, "Cull Distance", tooltip = "Not drawn beyond this distance");
    reflect_field!(enabled, "Enabled", tooltip = "Whether this has any effect");
});

// --- Collision Mask ---

reflect_type!(CollisionMaskComponent, category = "Collision Mask", tooltip = "Chooses what collides with what, one bit for each layer.", {
    reflect_field!(from_mask, "From Mask", tooltip = "The layers that it tests against");
    reflect_field!(into_mask, "Into Mask", tooltip = "The layers that can hit it");
});

// --- Visibility ---

reflect_type!(VisibilityMaskComponent, category = "Visibility", tooltip = "The layers that the entity is drawn on.", {
    reflect_field!(mask, "Mask", tooltip = "One bit for each layer");
});
reflect_type!(CameraDrawMaskComponent, category = "Visibility", tooltip = "The layers that a camera draws.", {
    reflect_field!(draw_mask, "Draw Mask", tooltip = "One bit for each layer");
});

register_components! {
    /// Every component of the reference engine.
    pub struct Components {
        core: [
            NameComponent,
            Transform,
            MeshRenderer,
            Camera,
            Script,
        ],
        physics: [
            RigidBodyComponent,
            ColliderComponent,
        ],
        audio: [
            AudioSourceComponent,
        ],
        light: [
            LightComponent,
        ],
        animation: [
            ParticleEmitterComponent,
            AnimationController,
        ],
        ai: [
            AIComponent,
            StateMachine,
        ],
        networking: [
            NetworkIdentity,
        ],
        gameplay: [
            ActiveComponent,
            HealthComponent,
            TagComponent,
            WeatherComponent,
            InventoryTag,
            QuestTrackerTag,
            Inventory,
            Target,
            Loot,
            CraftingStation,
            CraftingRecipe,
            WorldClock,
        ],
        fps: [
            DecalComponent,
            ProjectileComponent,
            InteractionComponent,
        ],
        spline: [
            SplineComponent,
            SplineFollowerComponent,
        ],
        volumes: [
            TriggerVolumeComponent,
            PostProcessVolumeComponent,
            ReflectionProbeComponent,
            LightProbeComponent,
            NavObstacleComponent,
            WaterPlaneComponent,
            FogVolumeComponent,
            LODGroupComponent,
            SpawnPointComponent,
            AudioReverbZoneComponent,
        ],
        terrain: [
            TerrainComponent,
        ],
        sprite_2d: [
            SpriteRenderer,
            SpriteAnimator,
            Camera2D,
            ParallaxBackground,
            TilemapComponent,
            RigidBody2D,
            Collider2D,
            NineSliceSprite,
            PixelPerfectComponent,
        ],
        placement: [
            WindZoneComponent,
            PhysicsJointComponent,
            OccluderComponent,
            CoverPointComponent,
            TacticalPointComponent,
            DestructibleComponent,
            CinematicTriggerComponent,
            DialogueTriggerComponent,
            AreaBoundaryComponent,
            BillboardComponent,
        ],
        advanced_placement: [
            AudioListenerComponent,
            CharacterControllerComponent,
            NavRegionComponent,
            NavLinkComponent,
            SkyboxComponent,
            ConstantForceComponent,
            ForceRegionComponent,
            RagdollComponent,
            SoftBodyComponent,
            VehicleComponent,
            BuoyancyVolumeComponent,
            SpringArmComponent,
            TrailRendererComponent,
            Text3DComponent,
            FoliageVolumeComponent,
        ],
        collision_mask: [
            CollisionMaskComponent,
        ],
        visibility: [
            VisibilityMaskComponent,
            CameraDrawMaskComponent,
        ],
    }
    modules = [crate];
    unreflected = deny;
}
