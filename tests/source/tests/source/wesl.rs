//! Imports, packages and conditions.

use shader_runtime::prelude::*;

macro_rules! lit {
    ($name:ident $($options:tt)*) => {
        mod $name {
            shader_runtime::include_shader!(
                "shaders/lit.wesl",
                include("shaders/lib"),
                package(noise = "shaders/noise", primes = "shaders/primes")
                $($options)*
            );
        }
    };
}
lit!(plain, coverage);
lit!(coated, define(CLEARCOAT, SHEEN = false, COAT_COUNT = 4u));
lit!(sheen, define(SHEEN, CLEARCOAT = 0));

#[test]
fn an_import_has_its_own_name_and_its_modules_only_on_a_clash() {
    assert_eq!((plain::toe(3.0), plain::exposed(2.0), plain::unused_by_the_root()), (9.0, 21.0, 5));
    assert_eq!(
        (plain::grade_scale(1.0), plain::curves_scale(1.0), plain::both_scales(1.0)),
        (2.0, 3.0, vec2(2.0, 3.0))
    );
}

#[test]
fn no_name_hides_one_of_another_module() {
    assert_eq!(plain::shade(2.0), 41.0 + 16.0 + 4.0);
}

#[test]
fn packages_that_import_each_other_share_their_types() {
    assert_eq!(plain::grain(plain::Seed { value: 4 }), 15);
}

#[test]
fn a_conditional_block_joins_the_scope_around_it() {
    assert_eq!((plain::LAYERS, coated::LAYERS, sheen::LAYERS, coated::COATS), (1, 2, 3, 4_u32));
    assert_eq!([plain::pick([5.0, 6.0], 1), coated::pick([5.0, 6.0], 1), sheen::pick([5.0, 6.0], 1)], [6.0, 7.0, 0.0]);
}

#[test]
fn a_fault_names_the_lines_as_written() {
    let inside = catch(|| coated::pick([0.0; 2], 2)).unwrap_err();
    assert!(inside.to_string().starts_with("curves.wgsl:8: "), "{inside}");
    assert_eq!(inside.callers()[0].line(), Some(43));
    let in_condition = catch(|| coated::pick([0.0; 2], 16)).unwrap_err();
    assert!(in_condition.to_string().starts_with("lit.wesl:39: "), "{in_condition}");
}

#[test]
fn coverage_names_the_imported_file() {
    plain::pick([0.0; 2], 0);
    let report = shader_runtime::coverage_lcov();
    let record = report.split("end_of_record").find(|record| record.contains("curves.wgsl")).expect(&report);
    assert!(
        record.contains(env!("CARGO_MANIFEST_DIR")) && record.contains("\nDA:8,") && !record.contains("\nDA:8,0"),
        "{record}"
    );
}
