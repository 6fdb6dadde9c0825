//! Allocation from the thread-local buffer:
//!
//! ```text
//! mov  0x1c8(%r15),%rax        the top
//! lea  0x18(%rax),%r10
//! cmp  0x1d8(%r15),%r10        the end
//! jae  slow
//! mov  %r10,0x1c8(%r15)
//! prefetchnta 0x100(%r10)
//! movq $0x1,(%rax)             the mark; with compact headers it holds the class too
//! movl $0x1040218,0x8(%rax)    ; {metadata('demo/Point')}
//! ```
//!
//! The offsets of the top and the end differ in every JDK. What stays is that the top is loaded from the
//! thread, advanced, compared with another field of the thread, and stored back where it came from.

use super::parts::{outcomes, slow_path};
use super::scene::Scene;
use super::zeroing::{self, Initialisation, Store};
use super::{Allocation, Idiom, Matches, Meaning, NewObject};
use crate::isa::{Kind, Operand};
use crate::model::{Bytecode, Flow, InstId, Role};

/// The size of the mark, and so the offset of the class.
const MARK_BYTES: i32 = 8;
const CLASS_BYTES: i32 = 4;

pub fn find(scene: Scene, matches: &mut Matches) {
    for site in [Site::with_bump, Site::without_bump] {
        for inst in scene.code.ids() {
            if !matches.is_taken[inst]
                && let Some(site) = site(scene, inst)
            {
                site.add_idioms(scene, matches);
            }
        }
    }
    matches.try_each(scene, |inst, _| runtime_call(scene, inst));
}

/// A place that allocates.
struct Site {
    anchor: InstId,
    /// What is listed of the bump.
    head: Vec<InstId>,
    slow_path: Vec<InstId>,
    bytes: Option<i64>,
    initialisation: Initialisation,
}

impl Site {
    fn with_bump(scene: Scene, store: InstId) -> Option<Self> {
        let bump = Bump::ending_at(scene, store)?;
        let branch = scene.branch_on(bump.test);
        Some(Self {
            anchor: store,
            head: [bump.load, bump.add, bump.test].into_iter().chain(branch).collect(),
            slow_path: branch.map(|branch| bump.slow_path(scene, branch)).unwrap_or_default(),
            bytes: bump.bytes,
            initialisation: Initialisation::after(scene, bump.load, store),
        })
    }

    /// A region can start after the bump, where a large array is zeroed. Only an allocation stores a class in a header.
    fn without_bump(scene: Scene, store: InstId) -> Option<Self> {
        let op = &scene.ops[store];
        let object = op.mem?.base?;
        if !op.is_store() || op.offset_from(object) != Some(MARK_BYTES) || !scene.is_heap_access(store) {
            return None;
        }
        scene.class_of(store)?;
        let prepares = |&inst: &InstId| {
            let op = &scene.ops[inst];
            op.kind == Kind::Prefetch
                || (op.is_store() && (op.offset_from(object) == Some(0) || scene.is_thread_access(inst)))
        };
        let start = scene.before(store).take_while(prepares).last().unwrap_or(store);
        let initialisation = Initialisation::of_object(scene, start, object);
        Some(Self { anchor: store, head: vec![start], slow_path: Vec::new(), bytes: None, initialisation })
    }

    fn add_idioms(&self, scene: Scene, matches: &mut Matches) {
        let (mut allocation, is_array) = self.allocation(scene);
        if let Some(zeroing) = zeroing::of_new_object(scene, &self.initialisation, &allocation, is_array) {
            // An array's size is computed for both.
            allocation = allocation.with(zeroing.insts.iter().copied()).with_feeders(scene);
            allocation.insts.retain(|inst| !zeroing.insts.contains(inst));
            matches.add(zeroing);
        }
        matches.add(allocation);
    }

    /// The idiom, and whether it allocates an array.
    fn allocation(&self, scene: Scene) -> (Idiom, bool) {
        let (initialisation, slow) = (&self.initialisation, &self.slow_path);
        let stores = &initialisation.stores;
        let mut classes: Vec<(i32, &str)> = stores.iter().filter_map(|store| class_in_header(scene, store)).collect();
        if classes.is_empty() {
            // A compact header holds the class as a bare number. The slow path names it.
            classes.extend(slow.iter().find_map(|&inst| scene.code.instructions[inst].class()).map(|class| (0, class)));
        }
        classes.sort_unstable();
        classes.dedup_by_key(|&mut (start, _)| start);
        let is_array = classes.first().map_or(self.bytes.is_none(), |(_, class)| class.ends_with("[]"));

        let class_bytes = if has_short_header(scene, stores) { 0 } else { CLASS_BYTES };
        let is_header = |store: &&Store| {
            let Some(offset) = store.offset else { return false };
            let start = classes.iter().map(|&(start, _)| start).rfind(|&start| start <= offset).unwrap_or(0);
            let has_length =
                classes.iter().find(|object| object.0 == start).map_or(is_array, |(_, class)| class.ends_with("[]"));
            let header_bytes = MARK_BYTES + class_bytes + if has_length { size_of::<i32>() as i32 } else { 0 };
            (0..header_bytes).contains(&offset.saturating_sub(start))
        };
        let allocation = Allocation { objects: objects(&classes, self.bytes), bytes: self.bytes, is_call: false };
        let idiom = Idiom::new(Meaning::Allocation(allocation), self.anchor)
            .with(self.head.iter().copied())
            .with(stores.iter().filter(is_header).map(|store| store.inst))
            .with(initialisation.prefetches_and_fence.iter().copied())
            // The end of the buffer, and with biased locking the class's prototype of the mark.
            .with_feeders_and_loads(scene, |load| {
                scene.is_thread_access(load) || is_prototype_load(scene, load, self.anchor)
            });
        (idiom.with(slow.iter().copied()), is_array)
    }
}

struct Bump {
    load: InstId,
    add: InstId,
    test: InstId,
    store: InstId,
    bytes: Option<i64>,
}

impl Bump {
    fn ending_at(scene: Scene, store: InstId) -> Option<Self> {
        if !scene.ops[store].is_store() || scene.ops[store].bytes != 8 {
            return None;
        }
        let top = scene.thread_offset(store)?;
        let add = scene.origin(store, scene.ops[store].a)?;
        let op = &scene.ops[add];
        let sources = match (op.kind, op.mem) {
            (Kind::Add, _) => [op.a, op.b],
            (Kind::Address, Some(mem)) => [mem.base, mem.index].map(|id| id.map_or(Operand::None, Operand::whole)),
            _ => return None,
        };
        let mut fields = sources.iter().filter_map(|&source| scene.thread_field(add, source));
        let (load, _) = fields.find(|&(_, offset)| offset == top)?;
        let checks_end = |&inst: &InstId| {
            let op = &scene.ops[inst];
            let is_end = |side| scene.thread_field(inst, side).is_some_and(|(_, offset)| offset != top);
            op.kind == Kind::Compare && (is_end(op.a) || is_end(op.b))
        };
        let test = scene.before(store).take_while(|&inst| inst != load).find(checks_end)?;
        let bytes = match op.constant_add() {
            Some((_, bytes)) => Some(bytes),
            None if op.kind == Kind::Add => sources.iter().find_map(|&source| scene.constant(add, source)),
            None => None,
        };
        // The collector's queues count down.
        if bytes.is_some_and(|bytes| bytes <= 0) { None } else { Some(Self { load, add, test, store, bytes }) }
    }

    /// With the other tests that lead to it, such as that of an array's size.
    fn slow_path(&self, scene: Scene, branch: InstId) -> Vec<InstId> {
        let falls_to_store =
            scene.after(branch).take_while(|&inst| scene.flow(inst) == Flow::Next).any(|inst| inst == self.store);
        let (start, _) = outcomes(scene, branch, falls_to_store);
        let mut insts = start.map(|start| slow_path(scene, start, |_| true)).unwrap_or_default();
        let target = |inst: InstId| scene.code.instructions[inst].target();
        for other in scene.before(branch).filter(|&inst| falls_to_store && target(inst) == target(branch)) {
            insts.push(other);
            insts.extend(scene.test_of(other));
        }
        insts
    }
}

fn is_prototype_load(scene: Scene, load: InstId, bump: InstId) -> bool {
    /// The prototype lies this far into the class, and further than most fields do in an object.
    const LEAST_OFFSET: i32 = 0x98;
    load > bump && scene.loaded_offset(load, 8).is_some_and(|offset| offset >= LEAST_OFFSET)
}

/// Where the object starts whose class this stores, and that class.
fn class_in_header<'a>(scene: Scene<'a>, store: &Store) -> Option<(i32, &'a str)> {
    let offset = store.offset?;
    // AArch64 can store the mark and the class as a pair.
    let start = if offset == 0 { 0 } else { offset.checked_sub(MARK_BYTES)? };
    Some((start, scene.class_of(store.inst)?))
}

/// Compact headers, and Zing's, are only the mark.
fn has_short_header(scene: Scene, stores: &[Store]) -> bool {
    let marks = stores.iter().filter(|store| store.offset == Some(0));
    let mut constants = marks.filter_map(|mark| scene.constant(mark.inst, scene.ops[mark.inst].a));
    let mark_holds_class = constants.any(|mark| mark >> 32 != 0);
    let stores_class = stores.iter().any(|store| scene.class_of(store.inst).is_some() && store.offset != Some(0));
    !stores_class && (mark_holds_class || scene.is_zing() || scene.has_compact_headers == Some(true))
}

/// Each object reaches to the start of the next.
fn objects(classes: &[(i32, &str)], bytes: Option<i64>) -> Vec<NewObject> {
    if classes.is_empty() {
        return vec![NewObject { class: None, bytes }];
    }
    let ends = classes.iter().skip(1).map(|&(start, _)| Some(i64::from(start))).chain([bytes]);
    let object = |(&(start, class), end): (&(i32, &str), Option<i64>)| NewObject {
        class: Some(class.to_owned()),
        bytes: end.map(|end| end.saturating_sub(start.into())),
    };
    classes.iter().zip(ends).map(object).collect()
}

/// ```text
/// movabs $0x7e1100770aa0,%rsi   ; {metadata({type array int}[])}
/// mov    $0x9,%edx
/// call   …                      ;*multianewarray
/// ```
fn runtime_call(scene: Scene, call: InstId) -> Option<Idiom> {
    /// The class and up to five dimensions.
    const MOST_ARGUMENTS: usize = 8;
    if scene.flow(call) != Flow::Call || scene.is_java_call(call) {
        return None;
    }
    let mut arguments = scene.before(call).take(MOST_ARGUMENTS).take_while(|&inst| scene.flow(inst) == Flow::Next);
    let class = arguments.find_map(|inst| Some((inst, scene.code.instructions[inst].class()?)));
    let allocates = match scene.routine_of(call) {
        Some(routine) => matches!(routine.role, Role::NewInstance | Role::NewArray),
        None => class.is_some() && scene.bytecode(call) == Bytecode::New,
    };
    if !allocates {
        return None;
    }
    let object = NewObject { class: class.map(|(_, name)| name.to_owned()), bytes: None };
    let allocation = Allocation { objects: vec![object], bytes: None, is_call: true };
    Some(Idiom::new(Meaning::Allocation(allocation), call).with(class.map(|(inst, _)| inst)))
}

#[cfg(test)]
mod tests {
    use crate::explain::idioms::testing::check;

    #[test]
    fn the_programs_stores_are_not_part_of_it() {
        check(
            "
            ldr x0, [x28, #264]                             // new Point
            ldr x11, [x28, #280]                            // new Point
            add x10, x0, #0x18                              // new Point
            mul w3, w1, w2
            cmp x10, x11                                    // new Point
            b.cs @slow                                      // new Point
            str x10, [x28, #264]                            // new Point
            orr x10, xzr, #0x1                              // new Point
            str x10, [x0]                                   // new Point
            mov x12, #0x1040000 ; {metadata('demo/Point')}  // new Point
            movk x12, #0x218                                // new Point
            str w12, [x0, #8]                               // new Point
            str wzr, [x0, #20]                              // zeroing
            str w3, [x0, #12]
            dmb ishst                                       // new Point
            ",
        );
    }

    #[test]
    fn a_region_can_start_after_the_bump() {
        check(
            "
                  prefetchnta 0x140(%r10)                                 // new int[]
                  movl $0x1270,0x8(%r8) ; {metadata({type array int})}    // new int[]
                  movl $0x400,0xc(%r8)                                    // new int[]
                  lea 0x10(%r8),%rdi                                      // zeroing
                  vpxor %ymm0,%ymm0,%ymm0                                 // zeroing
            top:  vmovdqu %ymm0,(%rdi)                                    // zeroing
                  add $0x20,%rdi                                          // zeroing
                  sub $0x4,%rcx                                           // zeroing
                  jge @top                                                // zeroing
                  mov %ebx,0x10(%r8)
            ",
        );
    }

    #[test]
    fn a_queue_of_the_collector_counts_down() {
        check(
            "
            mov 0x48(%r15),%r10
            cmp 0x58(%r15),%r10
            je @full
            add $0xfffffffffffffff8,%r10
            mov %r10,0x48(%r15)
            ",
        );
    }
}
