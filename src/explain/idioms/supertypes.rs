//! The search of a class's secondary supertypes, which `instanceof` and casts to an interface need.

use super::scene::{Scene, span};
use super::{Idiom, Matches, Meaning};
use crate::isa::{Class, Cond, Kind, Operand, RegId, Special};
use crate::model::{Flow, InstId, Role};

/// The parts of a search stand this close together.
const NEAR: usize = 10;

/// The cache of one supertype is the word before the pointer to them all.
const CACHE_DISTANCE: i32 = 8;

pub fn find(scene: Scene, matches: &mut Matches) {
    matches.try_each(scene, |inst, _| scan(scene, inst).or_else(|| hashed_lookup(scene, inst)));
    // C1 leaves the search to a stub.
    matches.try_each(scene, |call, _| {
        let scans = scene.routine_of(call)?.role == Role::SupertypeScan;
        if scans { Some(Idiom::new(Meaning::SupertypeScan { class: None, writes_cache: false }, call)) } else { None }
    });
}

/// ```text
/// mov   0x28(%rsi),%rdi       the secondary supertypes
/// mov   (%rdi),%ecx           their number
/// add   $0x8,%rdi
/// repnz scas %es:(%rdi),%rax  Graal and AArch64 have a loop
/// jne   miss
/// mov   %rax,0x20(%rsi)       the cache, which all threads share
/// ```
fn scan(scene: Scene, count: InstId) -> Option<Idiom> {
    let mem = scene.ops[count].mem?;
    if scene.loaded_offset(count, 4) != Some(0) || mem.index.is_some() {
        return None;
    }
    let list = scene.register_origin(count, mem.base?)?;
    let list_offset = scene.loaded_offset(list, 8).filter(|offset| (0x18..=0x30).contains(offset))?;
    let search = search_after(scene, count, mem.base?)?;
    let klass = scene.ops[list].mem?.base?;
    let writes_cache = |inst: InstId| {
        scene.ops[inst].is_store() && scene.ops[inst].offset_from(klass) == Some(list_offset - CACHE_DISTANCE)
    };
    let to_cache = search.iter().find_map(|&inst| scene.path(inst, NEAR / 2, &writes_cache)).unwrap_or_default();
    let cache = to_cache.last().copied();
    let class = cache.into_iter().chain(search.iter().copied()).find_map(|inst| wanted_class(scene, inst));
    let meaning = Meaning::SupertypeScan { class: class.map(str::to_owned), writes_cache: cache.is_some() };

    // C2 saves the wanted class on the stack meanwhile.
    let saves_class = |&inst: &InstId| {
        let op = &scene.ops[inst];
        op.kind == Kind::Push || (op.kind == Kind::Move && op.a == op.dst)
    };
    let saving = scene.before(list).take(NEAR).take_while(saves_class);
    let acts_on_outcome = |&inst: &InstId| scene.flow(inst) == Flow::Branch && scene.ops[inst].reads.has(RegId::FLAGS);
    let outcome = cache.and_then(|cache| scene.graph.next(cache)).filter(acts_on_outcome);
    Some(
        Idiom::new(meaning, count)
            .with([list])
            .with(outcome)
            .with(saving)
            .with(search)
            .with(to_cache)
            .with_feeders(scene),
    )
}

fn wanted_class<'a>(scene: Scene<'a>, inst: InstId) -> Option<&'a str> {
    let op = &scene.ops[inst];
    let implied = |id: RegId| scene.body.code.instructions[scene.constant_start(inst, Operand::whole(id))?].class();
    if op.special == Some(Special::Scan) { op.reads.ids().find_map(implied) } else { scene.class_of(inst) }
}

/// From after `count` to the end of the search through `list`.
fn search_after(scene: Scene, count: InstId, list: RegId) -> Option<Vec<InstId>> {
    let reads_entry = |inst: InstId| {
        let op = &scene.ops[inst];
        op.special == Some(Special::Scan) || (scene.loaded_offset(inst, 8).is_some() && op.reads.has(list))
    };
    let mut insts = scene.path(count, NEAR, &reads_entry)?;
    let entry = *insts.last()?;
    if scene.ops[entry].special == Some(Special::Scan) {
        let branch = scene.branch_on(entry);
        insts.extend(branch.into_iter().flat_map(|branch| span(entry, branch)));
        return Some(insts);
    }
    let shape = &scene.loops[scene.loop_of(entry)?];
    if shape.holds(count) || shape.insts.len() > 2 * NEAR {
        return None;
    }
    insts.extend(&shape.insts);
    Some(insts)
}

/// From JDK 23, and in updates of 21, a bitmap of hashes leads straight to the entry:
///
/// ```text
/// cmp    0x20(%rsi),%rax      the cache, which is no longer written
/// je     hit
/// mov    0xa8(%rsi),%rdi      the bitmap
/// shl    $0x11,%rdi
/// jns    miss
/// popcnt %rdi,%rdi
/// mov    0x28(%rsi),%rbx
/// cmp    (%rbx,%rdi,8),%rax
/// je     hit
/// ```
fn hashed_lookup(scene: Scene, count: InstId) -> Option<Idiom> {
    if scene.ops[count].class != Class::BitCount {
        return None;
    }
    let is_entry = |&inst: &InstId| {
        scene.loaded_offset(inst, 8) == Some(0)
            && scene.ops[inst].mem.is_some_and(|mem| mem.index.is_some() && mem.scale == 8)
    };
    let entry = scene.after(count).take(NEAR / 2).find(is_entry)?;
    let list = scene.register_origin(entry, scene.ops[entry].mem?.base?)?;
    scene.loaded_offset(list, 8)?;
    let klass = scene.ops[list].mem?.base?;
    let above = scene.upwards(count).take(NEAR / 2);
    let bitmap =
        above.filter(|&inst| scene.ops[inst].is_load() && scene.ops[inst].offset_from(klass).is_some()).last()?;
    let branch = scene.after(entry).take(2).find(|&inst| scene.flow(inst) == Flow::Branch)?;
    if branch < bitmap {
        return None;
    }
    // A collision calls a stub, and the outcome is then tested once more.
    let last = match scene.graph.target(branch) {
        Some(hit) if scene.ops[branch].cond == Cond::Equal && (branch + 1..=branch + NEAR).contains(&hit) => {
            let is_retest = scene.zero_tested(hit).is_some();
            if is_retest { scene.branch_on(hit).filter(|&next| next > hit).unwrap_or(hit) } else { hit - 1 }
        }
        _ => branch,
    };
    let class = span(entry, branch).find_map(|inst| scene.class_of(inst));
    let cache_branch = scene.before(bitmap).take(NEAR / 2).find(|&inst| scene.flow(inst) == Flow::Branch);
    let tests_cache = |&test: &InstId| scene.ops[test].kind == Kind::Compare && scene.class_of(test) == class;
    let cache_test = cache_branch.and_then(|branch| scene.test_of(branch)).filter(tests_cache);
    let idiom = Idiom::new(Meaning::TypeCheck { class: class.map(str::to_owned) }, cache_test.unwrap_or(entry))
        .with(span(bitmap, last))
        .with(cache_test.and(cache_branch));
    let reads_class =
        |load: InstId| scene.ops[load].offset_from(klass).is_some() || super::checks::is_class_load(scene, load);
    Some(idiom.with_feeders_and_loads(scene, reads_class))
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn aarch64_scans_in_a_loop() {
        check(
            "
                  ldr x5, [x4, #40]  // supertype scan
                  ldr w2, [x5]       // supertype scan
                  add x5, x5, #0x8   // supertype scan
            next: ldr x8, [x5], #8   // supertype scan
                  cmp x0, x8         // supertype scan
                  b.eq @done         // supertype scan
                  sub x2, x2, #0x1   // supertype scan
                  cbnz x2, @next     // supertype scan
            done: b.ne @miss         // supertype scan
                  str x0, [x4, #32]  // supertype scan
                  add w1, w1, #0x1
            ",
        );
    }

    #[test]
    fn a_programs_own_bitmap_is_no_type_check() {
        check(
            "
            mov 0x10(%rsi),%rdi
            popcnt %rdi,%rdi
            mov 0x18(%rsi),%rbx
            cmp 0x10(%rbx,%rdi,8),%rax
            jne @elsewhere
            ",
        );
    }
}
