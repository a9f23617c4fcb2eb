//! How the other threads reach the one that runs JavaScript.

use std::sync::mpsc::{self, Receiver, Sender};

use camshaft::{InterruptHandle, Runtime};

pub enum Event {
    Input(String),
    Question(Box<dyn FnOnce(&mut Runtime) + Send>),
    /// Follows each request to stop, in case that found nothing running.
    Interrupt,
    End(rustyline::Result<()>),
}

#[derive(Clone)]
pub struct Engine {
    events: Sender<Event>,
    handle: InterruptHandle,
}

impl Engine {
    pub fn new(events: Sender<Event>, handle: InterruptHandle) -> Engine {
        Engine { events, handle }
    }

    /// Once the session is over, this does nothing.
    pub fn send(&self, event: Event) {
        _ = self.events.send(event);
    }

    /// The answer comes when no script is running.
    pub fn ask<T: Send + 'static>(&self, question: impl FnOnce(&mut Runtime) -> T + Send + 'static) -> Receiver<T> {
        let (sender, answer) = mpsc::channel();
        self.send(Event::Question(Box::new(move |runtime| _ = sender.send(question(runtime)))));
        answer
    }

    pub fn interrupt(&self) {
        self.handle.interrupt();
        self.send(Event::Interrupt);
    }
}
