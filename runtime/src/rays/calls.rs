//! The instructions that call other shaders.
//!
//! None of them runs a shader itself. Each gives an object that makes the invocations one after another, for
//! `call_shaders!` to run.

use std::marker::PhantomData;
use std::rc::Rc;

use super::entry::Entry;
use super::exchange::{Packed, RayData};
use super::flight::{Flight, Indices};
use super::launch::{Callee, Launch, entry};
use crate::acceleration::ray::Ray;
use crate::acceleration::structure::AccelerationStructure;
use crate::check::{Check, Site, report};
use crate::math::Vec3;
use crate::memory::Data;

/// The launch that an instruction needs. A shader that runs alone has an empty table.
fn launch_for(action: &str, site: &Site) -> Option<Rc<Launch>> {
    Launch::current().or_else(|| {
        report(
            Check::Bounds,
            "",
            format_args!("it {action}, but runs outside a `Pipeline`, so there is no shader to call"),
            site,
        );
        None
    })
}

fn in_flight<T>(launch: &Launch, action: impl FnOnce(&mut Flight) -> T) -> T {
    action(launch.flights.borrow_mut().last_mut().expect("a ray is under way"))
}

pub struct TraceRay<T> {
    /// Without a launch, the payload stays here.
    launch: Result<Rc<Launch>, Packed>,
    callee: Option<Callee>,
    site: &'static Site,
    payload: PhantomData<T>,
}

/// `OpTraceRayKHR`, whose result is the new payload. `name` is that of the structure.
#[expect(clippy::too_many_arguments, reason = "they are the instruction's operands")]
pub fn trace_ray<T: Data>(
    structure: &AccelerationStructure,
    flags: u32,
    cull_mask: u32,
    offset: u32,
    stride: u32,
    miss: u32,
    origin: Vec3,
    tmin: f32,
    direction: Vec3,
    tmax: f32,
    (payload, variable): (&T, &'static RayData),
    name: &str,
    site: &'static Site,
) -> TraceRay<T> {
    let (ray, payload) =
        (Ray::new(flags, cull_mask, origin, tmin, direction, tmax), Packed::new(payload, variable, site.source.name));
    ray.check(name, site);
    let launch = match launch_for("traces a ray", site) {
        Some(launch) => {
            let scene = structure.scene(name, site).clone();
            launch.begin_flight(Flight::new(scene, ray, Indices { offset, stride, miss }, payload), site);
            Ok(launch)
        }
        None => Err(payload),
    };
    TraceRay { launch, callee: None, site, payload: PhantomData }
}

impl<T: Data> TraceRay<T> {
    pub fn next_shader(&mut self) -> Option<Entry<'_>> {
        let launch = self.launch.as_ref().ok()?;
        self.callee = in_flight(launch, |flight| {
            if let Some(callee) = self.callee.take() {
                flight.finish(callee);
            }
            flight.next_shader(launch, self.site)
        });
        self.callee.as_mut().map(Callee::entry)
    }

    pub fn result(self) -> T {
        let landed = |launch: Rc<Launch>| launch.flights.borrow_mut().pop().expect("the ray is under way").payload;
        self.launch.map_or_else(|payload| payload, landed).unpack()
    }
}

/// At most one invocation, which has been made already.
pub struct OneShader<Result> {
    callee: Option<Callee>,
    has_run: bool,
    result: Result,
}

impl<Result> OneShader<Result> {
    pub fn next_shader(&mut self) -> Option<Entry<'_>> {
        if std::mem::replace(&mut self.has_run, true) { None } else { self.callee.as_mut().map(Callee::entry) }
    }
}

pub struct CallableData<T>(Packed, PhantomData<T>);

/// `OpExecuteCallableKHR`, whose result is the new data.
pub fn execute_callable<T: Data>(
    index: u32,
    (data, variable): (&T, &'static RayData),
    site: &'static Site,
) -> OneShader<CallableData<T>> {
    let data = Packed::new(data, variable, site.source.name);
    let callee = launch_for("executes a callable", site).and_then(|launch| {
        let shader = entry(&launch.table.callables, index, "callable", site)?;
        launch.begin_callable(site);
        Some(launch.start(shader, launch.call(), &data, site))
    });
    OneShader { callee, has_run: false, result: CallableData(data, PhantomData) }
}

impl<T: Data> OneShader<CallableData<T>> {
    pub fn result(self) -> T {
        let CallableData(mut data, _) = self.result;
        if let Some((callee, launch)) = self.callee.zip(Launch::current()) {
            callee.finish(&mut data);
            launch.end_callable();
        }
        data.unpack()
    }
}

pub struct IsAccepted;

/// `OpReportIntersectionKHR`, for a `t` that is within the ray. Outside a pipeline, every such hit is accepted.
pub fn report_intersection(
    t: f32,
    kind: u32,
    attributes: Option<(&dyn Data, &'static RayData)>,
    site: &'static Site,
) -> OneShader<IsAccepted> {
    let callee = Launch::current().and_then(|launch| {
        let attributes = attributes.map(|(value, variable)| Packed::new(value, variable, site.source.name));
        in_flight(&launch, |flight| flight.report((t, kind), attributes, &launch, site))
    });
    OneShader { callee, has_run: false, result: IsAccepted }
}

impl OneShader<IsAccepted> {
    pub fn result(self) -> bool {
        self.callee
            .zip(Launch::current())
            .is_none_or(|(callee, launch)| in_flight(&launch, |flight| flight.finish(callee)))
    }
}

/// Whether the hit that was just reported has ended the search, and with it the intersection shader.
pub fn ray_has_ended() -> bool {
    Launch::current().is_some_and(|launch| in_flight(&launch, |flight| flight.has_ended()))
}
