//! What happens to the fish, as messages.

use std::collections::VecDeque;

use bevy::prelude::*;
use shoaling::{Error, EventKind, Events, Pending};

use crate::Sea;
use crate::complaint::Complaint;

/// Something that happened to a fish, a frame or two ago.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_shoaling::FishEvent;
/// use bevy_shoaling::shoaling::EventKind;
///
/// fn keep_score(mut events: MessageReader<FishEvent>) {
///     for event in events.read().filter(|event| matches!(event.kind, EventKind::Eaten { .. })) {
///         info!("{:?} ate a fish of {:?} at {}", event.by, event.school, event.position);
///     }
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FishEvent {
    /// The step that it happened in.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// The entity of the fish's [`School`](crate::School), if that still lives.
    pub school: Option<Entity>,
    /// Its number within the school.
    pub id: u32,
    /// Where it was.
    pub position: Vec3,
    /// The entity of the school whose fish ate it, likewise.
    pub by: Option<Entity>,
}

#[derive(Default)]
pub struct Inbox {
    asked: VecDeque<Pending<Events>>,
    steps: u64,
    complaint: Complaint,
    has_lost_any: bool,
}

pub fn relay(mut sea: ResMut<Sea>, mut inbox: Local<Inbox>, mut messages: MessageWriter<FishEvent>) {
    let Inbox { asked, steps, complaint, has_lost_any } = &mut *inbox;
    while let Some(answer) = asked.front_mut().and_then(Pending::try_take) {
        asked.pop_front();
        // The next answer has what an unsubmitted one would have had.
        let answer =
            answer.or_else(|error| if error == Error::NotSubmitted { Ok(Events::default()) } else { Err(error) });
        let Some(events) = complaint.check("a list of events", answer) else { continue };
        if events.lost > 0 && !std::mem::replace(has_lost_any, true) {
            warn!("{} `FishEvent`s were lost, in a frame of more than {}", events.lost, shoaling::limits::EVENTS);
        }
        messages.write_batch(events.list.iter().map(|event| FishEvent {
            step: event.step,
            kind: event.kind,
            school: sea.entity(event.school),
            id: event.id,
            position: event.position.as_vec3().to_array().into(),
            by: if let EventKind::Eaten { by_school, .. } = event.kind { sea.entity(by_school) } else { None },
        }));
    }
    if std::mem::replace(steps, sea.simulation.steps()) != sea.simulation.steps() {
        asked.extend(
            complaint.check("a list of events", sea.record(|simulation, encoder| simulation.take_events(encoder))),
        );
    }
}
